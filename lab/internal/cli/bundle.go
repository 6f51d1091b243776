package cli

import "github.com/spf13/cobra"

func (a *app) bundleCommand() *cobra.Command {
	return &cobra.Command{Use: "bundle", Hidden: true} // not built yet
}
