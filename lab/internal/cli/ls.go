package cli

import "github.com/spf13/cobra"

func (a *app) lsCommand() *cobra.Command {
	return &cobra.Command{Use: "ls", Hidden: true} // not built yet
}
