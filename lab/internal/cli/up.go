package cli

import "github.com/spf13/cobra"

func (a *app) upCommand() *cobra.Command {
	return &cobra.Command{Use: "up", Hidden: true} // not built yet
}
