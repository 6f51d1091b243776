package stack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/wait"
	"flinklab/lab/internal/workdir"
)

// client is one run of Flink's SQL client or job client in the sql-client
// service, with a folder of its own that the host and the container share.
type client struct {
	lab                *Lab
	inLab, inContainer string
}

// newClient hands the client its one input file.
func newClient(l *Lab, input workdir.File) (*client, error) {
	name := "/clients/" + rand.Text()
	c := &client{l, flinkservice.DataDir + name, "/data" + name}
	input.Name = c.inLab + "/" + input.Name
	return c, l.folder.Put(input)
}

func (c *client) command(args ...string) runtime.Command {
	args = append([]string{"bash", "/lab/flink.sh"}, args...)
	return runtime.Command{Args: args, Env: []string{"LAB_CLIENT_DIR=" + c.inContainer}}
}

// close ends the client if its user left first; Docker would let it run on, with its query.
func (c *client) close(ctx context.Context, endedByItself bool) {
	if pid, err := c.lab.folder.Read(c.inLab + "/pid"); err == nil && !endedByItself {
		ctx, cancel := wait.CleanupContext(ctx, 5*time.Second)
		defer cancel()
		// It may be gone already.
		_ = c.lab.Containers.run(ctx, spec.SQLClient, "bash", "-c", `kill "$0"`, strings.TrimSpace(string(pid)))
	}
	_ = c.lab.folder.Remove(c.inLab)
}

// SQLClient opens Flink's own SQL client on the user's terminal.
func (l *Lab) SQLClient(ctx context.Context) error {
	statements, err := l.Files.initStatements()
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, statement := range statements {
		text, err := prepare(l.Model, statement.Text)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", l.folder.Path(model.InitFile), statement.Line, err)
		}
		script.WriteString(text + ";\n")
	}
	c, err := newClient(l, workdir.File{Name: "init.sql", Content: []byte(script.String())})
	if err != nil {
		return err
	}
	command := c.command("client")
	command.Terminal = true
	status, err := l.Containers.Exec(ctx, spec.SQLClient, command)
	if err == nil && status != 0 {
		err = problem.Failure("the SQL client exited with status %d", status).Try("See `lab status --name %s`.", l.Name)
	}
	c.close(ctx, errors.Join(err, ctx.Err()) == nil)
	return err
}
