package cli

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/bundle"
	"flinklab/lab/internal/stack"
)

func (a *app) bundleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bundle",
		Short: "Carry images and jars to a machine with no network, as one file",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.bundleSaveCommand(), a.bundleLoadCommand())
	return command
}

func (a *app) bundleSaveCommand() *cobra.Command {
	var wanted selection
	var path, platform string
	command := &cobra.Command{
		Use:     "save [NAME|PATH]...",
		Short:   "Write all that `lab pull` would fetch as one checksummed file",
		Example: "  lab bundle save first-pipeline secure-kafka -o class.bundle\n  lab bundle save --all --platform linux/arm64 -o apple.bundle",
		RunE: func(command *cobra.Command, args []string) error {
			target, err := bundle.NewTarget(path, platform)
			if err != nil {
				return err
			}
			needs, err := wanted.needs(args)
			if err != nil {
				return err
			}
			host, err := stack.Open(command.Context())
			if err != nil {
				return err
			}
			manifest, err := bundle.Save(command.Context(), host, needs, target)
			if err != nil {
				return err
			}
			written, err := os.Stat(path)
			if err == nil {
				fmt.Fprintf(a.stdout, "Saved %s (%d MiB, %s) for: %s\n", path, written.Size()>>20, manifest.Platform, strings.Join(manifest.Contents, ", "))
			}
			return err
		},
	}
	wanted.addTo(command)
	command.Flags().StringVarP(&path, "output", "o", "lab.bundle", "the `file` to write")
	command.Flags().StringVar(&platform, "platform", "linux/"+runtime.GOARCH, "the attendees' processor: linux/amd64 or linux/arm64")
	return command
}

func (a *app) bundleLoadCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "load FILE",
		Short: "Check a bundle, then put its images in the engine and its jars in the cache",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			opened, err := bundle.Open(command.Context(), args[0])
			if err != nil {
				return err
			}
			defer opened.Close()
			host, err := stack.Open(command.Context())
			if err != nil {
				return err
			}
			if err := opened.Load(command.Context(), host); err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Ready to run with no network: %s\n", strings.Join(opened.Contents, ", "))
			return nil
		},
	}
}
