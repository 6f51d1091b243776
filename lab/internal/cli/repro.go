package cli

import "github.com/spf13/cobra"

func (a *app) reproCommand() *cobra.Command {
	return &cobra.Command{Use: "repro", Hidden: true} // not built yet
}
