package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const defaultLabFile = "lab.yaml"

// labFlags are the flags of the commands that make a lab.
type labFlags struct {
	overrides labfile.Overrides
	options   stack.UpOptions
}

func (f *labFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.overrides.Flink, "flink", "", "the version of Flink")
	flags.StringVar(&f.overrides.Kafka, "kafka", "", "the version of Kafka")
	flags.IntVar(&f.overrides.Brokers, "brokers", 0, "the number of brokers")
	flags.IntVar(&f.overrides.Taskmanagers, "taskmanagers", 0, "the number of taskmanagers")
	flags.BoolVar(&f.options.Stock, "stock", false, "start Flink and Kafka with their own flags and defaults")
}

type upOptions struct {
	flags   labFlags
	timings bool
}

func newUpCommand(env *environment) *cobra.Command {
	var options upOptions
	command := &cobra.Command{
		Use:   "up [PRESET|FILE]",
		Short: "Start a lab, or finish starting it",
		Long: "Start a lab from a preset or a lab file, and return when it is usable.\n" +
			"Without either, use ./lab.yaml, or start an existing lab with the settings that it had.",
		Example: examples(
			"lab up kerberos",
			"lab up sasl-plain --flink 1.18 --kafka 3.3",
			"lab up ./lab.yaml --name orders",
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return options.run(command, env, args) },
	}
	addNameFlag(command)
	options.flags.addTo(command)
	command.Flags().BoolVar(&options.timings, "timings", false, "show how long each phase took, and the critical path")
	return command
}

func (o *upOptions) run(command *cobra.Command, env *environment, args []string) error {
	began := time.Now()
	name, settings, err := labToStart(command, env, args, &o.flags)
	if err != nil {
		return err
	}
	host, err := stack.Open(command.Context())
	if err != nil {
		return err
	}
	lab, err := host.Up(command.Context(), name, settings, o.flags.options)
	if err != nil {
		return err
	}
	if err := resumeWorkshop(command.Context(), lab); err != nil {
		return err
	}
	if o.timings {
		if err := showTimings(env.stderr, env.progress.ended, began); err != nil {
			return err
		}
	}
	return showAddresses(env.stdout, lab)
}

// labToStart prefers a named preset or file, then a named lab, then ./lab.yaml, then the only lab.
func labToStart(command *cobra.Command, env *environment, args []string, flags *labFlags) (string, spec.Lab, error) {
	name, _ := command.Flags().GetString("name")
	if len(args) == 0 {
		_, noFile := os.Stat(defaultLabFile)
		lab, err := env.findAnyLab(command)
		switch {
		case err == nil && (name != "" || noFile != nil):
			if !command.Flags().Changed("stock") {
				flags.options.Stock = lab.Model.Mode == model.Stock
			}
			settings, err := labfile.Resolve(lab.Spec, flags.overrides)
			return lab.Name, settings, err
		case noFile != nil:
			return "", spec.Lab{}, fmt.Errorf("no preset or lab file was named, and %w", err)
		}
		args = []string{defaultLabFile}
	}
	settings, defaultName, err := labfile.Load(args[0], flags.overrides)
	return cmp.Or(name, workdir.NameFrom(defaultName)), settings, err
}

func showAddresses(w io.Writer, lab *stack.Lab) error {
	fmt.Fprintf(w, "\nThe lab %s is ready.\n\n", lab.Name)
	rows := append(addressesWithLink(lab), [][]string{
		{},
		{"Next", "lab sql", "Flink's SQL client"},
		{"", "lab connect sql", "the options that a Kafka table needs"},
		{"", "lab produce TOPIC FILE", "write records; lab consume TOPIC reads them"},
	}...)
	if published := lab.Model.Services.Servers().Published(); len(published) > 0 {
		rows = append(rows, []string{"", "lab connect " + published[0].Service, "the settings for its clients"})
	}
	return writeTable(w, append(rows, []string{"", "lab down", "stop; the data and your edits stay"}))
}

// addresses holds no secret, so it can be pasted into a bug report.
func addresses(lab *stack.Lab) [][]string {
	if !stack.HasLogin(lab) {
		return addressRows(lab, lab.FlinkURL()+" (open to every user of this machine, until `lab up`)")
	}
	return addressRows(lab, lab.FlinkURL()+" (`lab open` logs you in)")
}

func addressesWithLink(lab *stack.Lab) [][]string { return addressRows(lab, stack.FlinkLink(lab)) }

func addressRows(lab *stack.Lab, flinkUI string) [][]string {
	security := securityLabel(lab.Spec.Security.Protocol, lab.Spec.Security.Mechanism)
	rows := [][]string{
		{"Flink " + lab.Spec.Flink.Version, flinkUI},
		{"Kafka " + lab.Spec.Kafka.Version, fmt.Sprintf("%s (%s)", lab.Model.HostBootstrap(), security)},
	}
	return append(append(rows, serverRows(lab.Model)...), []string{"Folder", lab.Dir})
}

// serverRows says where the host reaches each service that the lab file lists.
func serverRows(lab *model.Lab) (rows [][]string) {
	for _, service := range lab.Services.Servers() {
		var addresses []string
		for _, port := range stack.ServerPorts(lab, service.Name) {
			addresses = append(addresses, fmt.Sprintf("%s (port %d)", port.Address, port.Port))
		}
		where := cmp.Or(strings.Join(addresses, ", "), "no published port")
		if service.Once {
			where = "runs once"
		}
		rows = append(rows, []string{strings.TrimSpace(service.Name + " " + service.Version), where})
	}
	return rows
}
