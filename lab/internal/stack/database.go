package stack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/sqltext"
)

// maxRowBytes bounds the rows of one query in a database.
const maxRowBytes = 64 << 20

// Database runs SQL in one of a lab's services, through the commands that the service declares.
type Database struct {
	lab     *Lab
	service *model.Service
}

// Database returns the named service as a database.
func (l *Lab) Database(name string) (Database, error) {
	databases := l.Model.Services.Databases()
	if service := databases.Find(name); service != nil {
		return Database{l, service}, nil
	}
	if len(databases) == 0 {
		return Database{}, problem.Input("the lab %s has no database", l.Name).
			Try("Add one to its lab file, as in `services: {postgres: {}}`.")
	}
	return Database{}, problem.Unknown("database", name, databases.Names())
}

// Run runs statements, and writes what the database's client prints to out. That output is not masked.
func (d Database) Run(ctx context.Context, sql string, out io.Writer) error {
	return d.exec(ctx, d.service.Offers.SQL, sql, out)
}

// Query returns the rows of a query, each as a JSON array.
func (d Database) Query(ctx context.Context, sql string) (rows [][]byte, err error) {
	size := 0
	lines := &lineWriter{each: func(line string) error {
		row := bytes.TrimSpace([]byte(line))
		size += len(row)
		switch {
		case size > maxRowBytes:
			return problem.Failure("the query's rows are over the limit of %d MiB", maxRowBytes>>20).
				Try("Let the query count them, or add them up.")
		case len(row) == 0:
		case row[0] != '[' || !json.Valid(row):
			return problem.Failure("the query command of %s printed a line that is no JSON array", d.service.Name).
				WithLog(line)
		default:
			rows = append(rows, row)
		}
		return nil
	}}
	if err := d.exec(ctx, d.service.Offers.Query, sql, lines); err != nil {
		return nil, err
	}
	err = lines.Close()
	return rows, maskError(ctx, d.lab, err)
}

func (d Database) exec(ctx context.Context, args []string, sql string, out io.Writer) error {
	if len(args) == 0 {
		return problem.Input("%s has no command for that", d.service.Name).Try("Give the service both sql and query.")
	}
	secrets := append(sqltext.Supplied(sql), sqltext.PasswordsInDatabaseSQL(sql)...)
	if err := mask.For(d.lab.Model).Learn(secrets); err != nil {
		return err
	}
	sql, err := sqltext.FillSQL(sql)
	if err != nil {
		return err
	}
	var log strings.Builder
	command := runtime.Command{Args: args, Stdin: strings.NewReader(sql + "\n"), Stdout: out, Stderr: keepStart(&log)}
	status, err := d.lab.Containers.Exec(ctx, d.service.Name, command)
	if err == nil && status != 0 {
		reason := cmp.Or(errorLine(log.String()), fmt.Sprint("its client exited with status ", status))
		err = problem.Failure("%s: %s", d.service.Name, reason).WithLog(log.String())
	}
	return maskError(ctx, d.lab, err)
}

// errorLine returns the line of a client's output that most likely says what went wrong.
func errorLine(output string) string {
	for line := range strings.Lines(output) {
		if at := strings.Index(line, "ERROR"); at >= 0 {
			return strings.Join(strings.Fields(line[at:]), " ")
		}
	}
	return engine.LastLine(output)
}
