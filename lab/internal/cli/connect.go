package cli

import (
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/stack"
)

func newConnectCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:   "connect sql|properties|jaas|krb5|kcat|env|flink|SERVICE",
		Short: "Print settings that reach the lab's Kafka, Flink or another service, secrets included",
		Long: `Print settings that reach the lab's Kafka as its user, its Flink or another service, secrets included.

  sql         the options for a table's WITH clause
  properties  for a Java client on the host
  jaas        a file for -Djava.security.auth.login.config
  krb5        a file for -Djava.security.krb5.conf
  kcat        a file for kcat -F
  env         export lines for a shell; kcat needs them under Kerberos
  flink       a file for curl -K, with the token of the REST API and the SQL gateway
  SERVICE     export lines for a client of a service that the lab file lists under services`,
		Example: examples(
			"eval \"$(lab connect env)\" && kcat -L",
			"lab connect flink | curl -K - http://127.0.0.1:7081/jobs/overview",
			"eval \"$(lab connect postgres)\" && psql",
		),
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeForms,
		RunE: func(command *cobra.Command, args []string) error {
			lab, err := env.findLab(command)
			if err != nil {
				return err
			}
			settings, err := lab.Connect(args[0])
			if err == nil {
				_, err = io.WriteString(env.stdout, settings)
			}
			return err
		},
	}
	addNameFlag(command)
	return command
}

// completeForms offers the forms of the lab that the command means, or the usual ones if there is no such lab.
func completeForms(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	lab, err := openLab(command)
	if err != nil {
		return stack.UsualForms, cobra.ShellCompDirectiveNoFileComp
	}
	return slices.Sorted(maps.Keys(lab.Model.Services.Forms())), cobra.ShellCompDirectiveNoFileComp
}
