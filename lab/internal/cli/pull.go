package cli

import "github.com/spf13/cobra"

func (a *app) pullCommand() *cobra.Command {
	return &cobra.Command{Use: "pull", Hidden: true} // not built yet
}
