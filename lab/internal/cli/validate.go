package cli

import "github.com/spf13/cobra"

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{Use: "validate", Hidden: true} // not built yet
}
