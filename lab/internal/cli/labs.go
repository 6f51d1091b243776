package cli

import (
	"github.com/spf13/cobra"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

// addNameFlag gives a command the --name that findLab reads.
func addNameFlag(command *cobra.Command) {
	command.Flags().StringP("name", "n", "", "the lab, when there are several")
	_ = command.RegisterFlagCompletionFunc("name", completeLabNames) // fails only for a flag that is missing
}

func completeLabNames(command *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if host, err := stack.Open(command.Context()); err == nil {
		labs, _ := host.List(command.Context())
		for _, lab := range labs {
			names = append(names, lab.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// findLab returns the lab that a command means, which must be up.
func (env *environment) findLab(command *cobra.Command) (*stack.Lab, error) {
	lab, err := env.findAnyLab(command)
	if err != nil {
		return nil, err
	}
	return lab, lab.Containers.CheckUp(command.Context())
}

// findAnyLab returns the lab that a command means, up or not.
func (env *environment) findAnyLab(command *cobra.Command) (*stack.Lab, error) {
	lab, err := openLab(command)
	env.unaided = err == nil && workshop.Unaided(lab)
	return lab, err
}

func openLab(command *cobra.Command) (*stack.Lab, error) {
	name, err := command.Flags().GetString("name")
	if err != nil {
		return nil, err
	}
	host, err := stack.Open(command.Context())
	if err != nil {
		return nil, err
	}
	return host.Find(command.Context(), name)
}

// withKafka runs work with the Kafka client of the lab that a command means.
func (env *environment) withKafka(command *cobra.Command, work func(*kafka.Client) error) error {
	lab, err := env.findLab(command)
	if err != nil {
		return err
	}
	return lab.WithKafka(command.Context(), work)
}
