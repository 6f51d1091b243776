package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/doctor"
	"flinklab/lab/internal/stack"
)

func (a *app) pruneCommand() *cobra.Command {
	var options doctor.PruneOptions
	var asJSON bool
	command := &cobra.Command{
		Use:   "prune",
		Short: "Remove what interrupted commands left behind",
		Long: "Remove what interrupted commands left behind: temporary labs whose command died, the containers,\n" +
			"networks and volumes of labs whose folder is gone, and half-finished downloads and builds.\n" +
			"It never touches your labs, another user's, or anything that lab did not make.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			host, err := stack.Open(command.Context())
			if err != nil {
				return err
			}
			removed, err := doctor.Prune(command.Context(), host, options)
			if asJSON {
				return errors.Join(err, a.printJSON(removed))
			}
			if err == nil && len(removed) == 0 {
				fmt.Fprintln(a.stderr, "Nothing to remove.")
			}
			a.printLeftovers(removed, options.DryRun)
			return err
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "only list what would be removed")
	flags.BoolVar(&options.Images, "images", false, "also remove lab's images that no container uses; all users of the engine share them")
	flags.BoolVar(&options.Cache, "cache", false, "also empty your cache of jars and archives")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) printLeftovers(leftovers []doctor.Leftover, dryRun bool) {
	verb := "Removed"
	if dryRun {
		verb = "Would remove"
	}
	for _, leftover := range leftovers {
		fmt.Fprintf(a.stdout, "%s %s %s (%s)\n", verb, leftover.Kind, leftover.Name, leftover.Why)
	}
}
