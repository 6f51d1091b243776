package stack

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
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
func (l *Lab) newClient(input workdir.File) (*client, error) {
	name := "/clients/" + rand.Text()
	c := &client{l, l.layout.DataDir(spec.SQLClient) + name, "/data" + name}
	input.Name = c.inLab + "/" + input.Name
	return c, l.folder.Put(input)
}

func (c *client) command(args ...string) engine.Command {
	return engine.Command{Args: append([]string{"bash", "/lab/flink.sh"}, args...), Env: []string{"LAB_CLIENT_DIR=" + c.inContainer}}
}

// close ends the client if its user left first; Docker would let it run on, with its query.
func (c *client) close(ctx context.Context, endedByItself bool) {
	if pid, err := c.lab.folder.Read(c.inLab + "/pid"); err == nil && !endedByItself {
		ctx, cancel := wait.Tidying(ctx, 5*time.Second)
		defer cancel()
		_ = c.lab.run(ctx, spec.SQLClient, "bash", "-c", `kill "$0"`, strings.TrimSpace(string(pid))) // it may be gone
	}
	_ = c.lab.folder.Remove(c.inLab)
}

// SQLClient opens Flink's own SQL client on the user's terminal.
func (l *Lab) SQLClient(ctx context.Context) error {
	statements, err := l.initStatements()
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, statement := range statements {
		script.WriteString(statement.Text + ";\n")
	}
	c, err := l.newClient(workdir.File{Name: "init.sql", Content: []byte(script.String())})
	if err != nil {
		return err
	}
	status, err := l.Terminal(ctx, spec.SQLClient, c.command("client"))
	if err == nil && status != 0 {
		err = problem.Failure("the SQL client exited with status %d", status).Try("See `lab status --name %s`.", l.Name)
	}
	c.close(ctx, errors.Join(err, ctx.Err()) == nil)
	return err
}
