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

func newBundleCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:   "bundle",
		Short: "Carry images and jars to a machine with no network, as one file",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newBundleSaveCommand(env), newBundleLoadCommand(env))
	return command
}

type bundleSaveOptions struct {
	wanted         selection
	path, platform string
}

func newBundleSaveCommand(env *environment) *cobra.Command {
	var options bundleSaveOptions
	command := &cobra.Command{
		Use:   "save [NAME|PATH]...",
		Short: "Write all that `lab pull` would fetch as one checksummed file",
		Example: examples(
			"lab bundle save first-pipeline secure-kafka -o class.bundle",
			"lab bundle save --all --platform linux/arm64 -o apple.bundle",
		),
		RunE: func(command *cobra.Command, args []string) error { return options.run(command, env, args) },
	}
	options.wanted.addTo(command)
	command.Flags().StringVarP(&options.path, "output", "o", "lab.bundle", "the `file` to write")
	command.Flags().StringVar(&options.platform, "platform", "linux/"+runtime.GOARCH,
		"the attendees' processor: linux/amd64 or linux/arm64")
	return command
}

func (o *bundleSaveOptions) run(command *cobra.Command, env *environment, args []string) error {
	target, err := bundle.NewTarget(o.path, o.platform)
	if err != nil {
		return err
	}
	needs, err := o.wanted.needs(args)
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
	written, err := os.Stat(o.path)
	if err == nil {
		fmt.Fprintf(env.stdout, "Saved %s (%d MiB, %s) for: %s\n",
			o.path, written.Size()>>20, manifest.Platform, strings.Join(manifest.Contents, ", "))
	}
	return err
}

func newBundleLoadCommand(env *environment) *cobra.Command {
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
			fmt.Fprintf(env.stdout, "Ready to run with no network: %s\n", strings.Join(opened.Contents, ", "))
			return nil
		},
	}
}
