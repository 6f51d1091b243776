package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/spec"
)

// serverListing is a server that ships with lab, and the keys that a lab file may give it.
type serverListing struct {
	labfile.Listing
	Options []serverOption `json:"options"`
}

type serverOption struct {
	Name    string `json:"name"`
	About   string `json:"about"`
	Default string `json:"default,omitempty"`
	// Secret options are generated unless they are given. Files says that the option is a list of files.
	Secret bool `json:"secret,omitempty"`
	Files  bool `json:"files,omitempty"`
}

func printServers(w io.Writer, listings []labfile.Listing, asJSON bool) error {
	var servers []serverListing
	for _, listing := range listings {
		options, err := optionsOf(listing.ID)
		if err != nil {
			return err
		}
		servers = append(servers, serverListing{listing, options})
	}
	if asJSON {
		return writeJSON(w, servers)
	}
	for i, server := range servers {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s  %s\n", server.ID, server.Title)
		if len(server.Options) == 0 {
			continue
		}
		rows := [][]string{{"  OPTION", "DEFAULT", "ABOUT"}}
		for _, option := range server.Options {
			rows = append(rows, []string{"  " + option.Name, option.shownDefault(), option.About})
		}
		if err := writeTable(w, rows); err != nil {
			return err
		}
	}
	return nil
}

func optionsOf(server string) ([]serverOption, error) {
	definition, err := spec.LoadDefinition(server)
	if err != nil {
		return nil, err
	}
	options := []serverOption{}
	for _, name := range slices.Sorted(maps.Keys(definition.Options)) {
		option := definition.Options[name]
		options = append(options, serverOption{name, option.About, option.Default, option.Secret, option.Folder != ""})
	}
	return options, nil
}

func (o serverOption) shownDefault() string {
	switch {
	case o.Default != "":
		return o.Default
	case o.Secret:
		return "(generated)"
	case o.Files:
		return "(files)"
	}
	return "-"
}
