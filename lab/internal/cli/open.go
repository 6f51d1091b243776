package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

func newOpenCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:   "open [SERVICE]",
		Short: "Open Flink's web UI in a browser, logged in",
		Long: "Open a service's web page in a browser, logged in, and print a link that does the same.\n" +
			"The service is jobmanager, which serves Flink's web UI. BROWSER names another program to open it with.",
		Example:   examples("lab open", "lab open --name orders"),
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{spec.Jobmanager},
		RunE: func(command *cobra.Command, args []string) error {
			lab, err := env.findLab(command)
			if err != nil {
				return err
			}
			page, err := stack.WebPageOf(lab, append(args, spec.Jobmanager)[0])
			if err != nil {
				return err
			}
			fmt.Fprintln(env.stdout, page.Link)
			// Every user can read a command line, so the browser gets the file and not the link.
			if err := startBrowser(page.File); err != nil {
				progress.Notice(command.Context(), "No browser was started (%v). Open the link in one.", err)
			}
			return nil
		},
	}
	addNameFlag(command)
	return command
}

// startBrowser does not wait, because a browser that was not yet running stays until the user closes it.
func startBrowser(file string) error {
	words := strings.Fields(os.Getenv("BROWSER"))
	if _, err := exec.LookPath(os.Getenv("BROWSER")); err == nil {
		words = []string{os.Getenv("BROWSER")} // its path may have spaces
	}
	switch {
	case len(words) > 0:
	case runtime.GOOS == "darwin":
		words = []string{"open"}
	case runtime.GOOS == "windows":
		words = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("this terminal has no display")
	default:
		words = []string{"xdg-open"}
	}
	return exec.Command(words[0], append(words[1:], file)...).Start() //nolint:noctx // it outlives lab
}
