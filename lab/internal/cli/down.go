package cli

import "github.com/spf13/cobra"

func (a *app) downCommand() *cobra.Command {
	return &cobra.Command{Use: "down", Hidden: true} // not built yet
}
