package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a release build.
var release string

func newVersionCommand(env *environment) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show which build of lab this is",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Fprintf(env.stdout, "lab %s (%s, %s/%s)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}

// version is the release's number, or else what Go recorded of the checkout.
func version() string {
	recorded := "devel"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" {
		recorded = build.Main.Version
	}
	return cmp.Or(release, recorded)
}
