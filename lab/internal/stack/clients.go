package stack

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// client is one run of Flink's SQL client or job client in the sql-client
// service, with a folder of its own that the host and the container share.
type client struct {
	lab                 *Lab
	onHost, inContainer string
}

func (l *Lab) newClient() (*client, error) {
	name := "/clients/" + rand.Text()
	c := &client{l, l.folder.Path(l.layout.DataDir(spec.SQLClient) + name), "/data" + name}
	return c, os.MkdirAll(c.onHost, 0o700)
}

func (c *client) command(args ...string) engine.Command {
	return engine.Command{Args: append([]string{"bash", "/lab/flink.sh"}, args...), Env: []string{"LAB_CLIENT_DIR=" + c.inContainer}}
}

// close ends the client if its user left first; Docker would let it run on, with its query.
func (c *client) close(ctx context.Context, endedByItself bool) {
	if pid, err := os.ReadFile(filepath.Join(c.onHost, "pid")); err == nil && !endedByItself {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = c.lab.run(ctx, spec.SQLClient, "bash", "-c", `kill "$0"`, strings.TrimSpace(string(pid))) // it may be gone
	}
	_ = os.RemoveAll(c.onHost)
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
	c, err := l.newClient()
	if err != nil {
		return err
	}
	status := 0
	if err = os.WriteFile(filepath.Join(c.onHost, "init.sql"), []byte(script.String()), 0o600); err == nil {
		status, err = l.Terminal(ctx, spec.SQLClient, c.command("client"))
	}
	if err == nil && status != 0 {
		err = problem.Failure("the SQL client exited with status %d", status).Try("See `lab status --name %s`.", l.Name)
	}
	c.close(ctx, errors.Join(err, ctx.Err()) == nil)
	return err
}
