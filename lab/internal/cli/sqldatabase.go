package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/textfile"
)

// maxDatabaseScript is the most that one script for a database may hold, in bytes.
const maxDatabaseScript = 64 << 20

// wholeScript is a script that is not split into statements, because only the database knows its own syntax.
type wholeScript struct{ name, text string }

// sqlInDatabase runs each script with one call of the database's client.
func sqlInDatabase(command *cobra.Command, env *environment, flags sqlFlags) error {
	if len(flags.scripts) == 0 {
		return problem.Input("--service needs statements, from -e, -f or a pipe").
			Try("For a prompt, start the database's own client in the shell that `lab exec %s` opens.", flags.service)
	}
	ctx := command.Context()
	scripts, err := interruptibly(ctx, func() ([]wholeScript, error) { return readWhole(flags.scripts, env.stdin) })
	if err != nil {
		return err
	}
	lab, err := env.findLab(command)
	if err != nil {
		return err
	}
	database, err := lab.Database(flags.service)
	if err != nil {
		return err
	}
	for _, script := range scripts {
		if err := database.Run(ctx, script.text, env.stdout); err != nil {
			return fmt.Errorf("%s: %w", script.name, err)
		}
	}
	return nil
}

func readWhole(scripts []script, stdin io.Reader) (read []wholeScript, err error) {
	for _, script := range scripts {
		name, source, err := script.open(stdin)
		if err != nil {
			return nil, err
		}
		text, err := textfile.Read(source, maxDatabaseScript)
		_ = source.Close()
		if err != nil {
			return nil, problem.Input("%s: %w", name, err)
		}
		read = append(read, wholeScript{name, text})
	}
	return read, nil
}

func completeDatabases(command *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if lab, err := openLab(command); err == nil {
		names = lab.Model.Services.Databases().Names()
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
