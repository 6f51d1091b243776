package cli

import "github.com/spf13/cobra"

func (a *app) restartCommand() *cobra.Command {
	return &cobra.Command{Use: "restart", Hidden: true} // not built yet
}
