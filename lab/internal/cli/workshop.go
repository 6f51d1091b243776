package cli

import "github.com/spf13/cobra"

func (a *app) workshopCommand() *cobra.Command {
	return &cobra.Command{Use: "workshop", Hidden: true} // not built yet
}
