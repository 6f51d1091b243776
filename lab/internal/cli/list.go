package cli

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/workshop"
)

func newListCommand(env *environment) *cobra.Command {
	lists := map[string]func() ([]labfile.Listing, error){
		"presets":   func() ([]labfile.Listing, error) { return labfile.Presets(), nil },
		"versions":  func() ([]labfile.Listing, error) { return labfile.Versions(), nil },
		"scenarios": runner.ShippedScenarios,
		"services":  labfile.Servers,
		"errors":    listErrors,
		"workshops": workshop.Shipped,
	}
	names := slices.Sorted(maps.Keys(lists))
	var asJSON bool
	command := &cobra.Command{
		Use:       "list " + strings.Join(names, "|"),
		Short:     "List what ships with lab",
		ValidArgs: names,
		Args:      cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return problem.Input("say what to list").Try("Choose one of: %s.", strings.Join(names, ", "))
			}
			list, ok := lists[strings.ToLower(args[0])]
			if !ok {
				return problem.Unknown("list", args[0], names)
			}
			listings, err := list()
			if err != nil {
				return err
			}
			if strings.EqualFold(args[0], "services") {
				return printServers(env.stdout, listings, asJSON)
			}
			return printListings(env.stdout, listings, asJSON)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print an array of objects with id and title")
	return command
}

func printListings(w io.Writer, listings []labfile.Listing, asJSON bool) error {
	if asJSON {
		return writeJSON(w, listings)
	}
	rows := [][]string{{"ID", "TITLE"}}
	for _, listing := range listings {
		rows = append(rows, []string{listing.ID, listing.Title})
	}
	return writeTable(w, rows)
}

func listErrors() ([]labfile.Listing, error) {
	catalogue, err := explain.Shipped()
	if err != nil {
		return nil, err
	}
	listings := []labfile.Listing{}
	for _, entry := range catalogue.Entries {
		listings = append(listings, labfile.Listing{ID: entry.ID, Title: entry.Title})
	}
	return listings, nil
}
