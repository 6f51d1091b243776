package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/doctor"
	"flinklab/lab/internal/stack"
)

type pruneOptions struct {
	doctor.PruneOptions
	asJSON bool
}

func newPruneCommand(env *environment) *cobra.Command {
	var options pruneOptions
	command := &cobra.Command{
		Use:   "prune",
		Short: "Remove what interrupted commands left behind",
		Long: "Remove what interrupted commands left behind: temporary labs whose command died, the containers,\n" +
			"networks and volumes of labs whose folder is gone, and half-finished downloads and builds.\n" +
			"It never touches your labs, another user's, or anything that lab did not make.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return options.run(command, env) },
	}
	flags := command.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "only list what would be removed")
	flags.BoolVar(&options.Images, "images", false,
		"also remove lab's images that no container uses; all users of the engine share them")
	flags.BoolVar(&options.Cache, "cache", false, "also empty your cache of jars and archives")
	flags.BoolVar(&options.asJSON, "json", false, "print JSON")
	return command
}

func (o *pruneOptions) run(command *cobra.Command, env *environment) error {
	host, err := stack.Open(command.Context())
	if err != nil {
		return err
	}
	removed, err := doctor.Prune(command.Context(), host, o.PruneOptions)
	if o.asJSON {
		return errors.Join(err, writeJSON(env.stdout, removed))
	}
	if err == nil && len(removed) == 0 {
		fmt.Fprintln(env.stderr, "Nothing to remove.")
	}
	printLeftovers(env.stdout, removed, o.DryRun)
	return err
}

func printLeftovers(w io.Writer, leftovers []doctor.Leftover, dryRun bool) {
	verb := "Removed"
	if dryRun {
		verb = "Would remove"
	}
	for _, leftover := range leftovers {
		fmt.Fprintf(w, "%s %s %s (%s)\n", verb, leftover.Kind, leftover.Name, leftover.Why)
	}
}
