package render

import (
	"context"

	"github.com/compose-spec/compose-go/v2/cli"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/workdir"
)

// Validate loads the folder's compose file as Docker Compose will.
func Validate(ctx context.Context, dir workdir.Dir) error {
	file := dir.Path(ComposeFile)
	options, err := cli.NewProjectOptions([]string{file}, cli.WithEnvFiles(dir.Path(".env")), cli.WithDotEnv)
	if err == nil {
		_, err = options.LoadProject(ctx)
	}
	if err != nil {
		return problem.Input("%s is not a valid compose file: %w", file, err).
			Try("Mend it, or delete it to have `lab up` write it again.")
	}
	return nil
}
