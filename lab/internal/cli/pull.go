package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/bundle"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

func newPullCommand(env *environment) *cobra.Command {
	var wanted selection
	command := &cobra.Command{
		Use:   "pull [NAME|PATH]...",
		Short: "Fetch ahead all that a preset, scenario, error or workshop needs",
		Long: "Fetch ahead the images, jars and built jobs of presets, scenarios, errors and workshops, by name\n" +
			"or path, so that they run with no network. Without arguments it fetches what the presets need.",
		Example: examples(
			"lab pull",
			"lab pull kerberos-csv first-pipeline",
			"lab pull kerberos --flink 1.20 --kafka 3.9",
		),
		RunE: func(command *cobra.Command, args []string) error {
			needs, err := wanted.needs(args)
			if err != nil {
				return err
			}
			host, err := stack.Open(command.Context())
			if err != nil {
				return err
			}
			if err := bundle.Pull(command.Context(), host, needs); err != nil {
				return err
			}
			fmt.Fprintln(env.stdout, "Ready to run with no network.")
			return nil
		},
	}
	wanted.addTo(command)
	return command
}

// selection is the flags with which pull and bundle save choose what to fetch.
type selection struct {
	runner.LoadOptions
	all bool
}

func (s *selection) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&s.all, "all", false, "everything that ships with lab")
	flags.StringVar(&s.Flink, "flink", "", "use this Flink `version`")
	flags.StringVar(&s.Kafka, "kafka", "", "use this Kafka `version`")
	flags.StringArrayVar(&s.Allow, "allow", nil, "let scenarios read files in this `folder` too")
	command.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names, _ := bundle.Everything() // completion has no way to report an error
		return names, cobra.ShellCompDirectiveDefault
	}
}

func (s *selection) needs(args []string) ([]bundle.Need, error) {
	if s.all {
		if s.Overrides != (labfile.Overrides{}) {
			return nil, problem.Input("--all takes no versions: some of what ships needs its own").
				Try("Name what you want in place of --all.")
		}
		shipped, err := bundle.Everything()
		if err != nil {
			return nil, err
		}
		args = append(shipped, args...)
	}
	if len(args) == 0 {
		args = []string{"kerberos"} // every preset runs on the same images
	}
	return bundle.Needs(args, s.LoadOptions)
}
