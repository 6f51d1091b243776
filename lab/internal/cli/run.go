package cli

import "github.com/spf13/cobra"

func (a *app) runCommand() *cobra.Command {
	return &cobra.Command{Use: "run", Hidden: true} // not built yet
}
