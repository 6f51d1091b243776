package stack

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/textfile"
)

// maxScript is the most SQL that lab reads from one file, in bytes.
const maxScript = 4 << 20

// SQL is a session whose statements share their tables.
type SQL struct {
	lab     *Lab
	session *flink.Session
	id      string
	// outside holds the brokers outside the lab that its tables name.
	outside []string
}

// OpenSQL starts a session with the tables of init.sql. The caller closes it.
func (l *Lab) OpenSQL(ctx context.Context) (*SQL, error) {
	statements, err := l.Files.initStatements()
	if err != nil {
		return nil, err
	}
	session, err := gatewayClient(l.Model).Open(ctx)
	if err != nil {
		return nil, cmp.Or(l.Containers.Alive(ctx), err)
	}
	sql := &SQL{lab: l, session: session, id: rand.Text()}
	for _, statement := range statements {
		if _, err := sql.execute(ctx, statement.Text, flink.Output{}); err != nil {
			err = fmt.Errorf("%s:%d: %w", l.folder.Path(model.InitFile), statement.Line, err)
			return nil, errors.Join(err, sql.Close(ctx))
		}
	}
	return sql, nil
}

// ReadScript reads SQL and splits it into statements. Errors give its name.
func ReadScript(name string, source io.Reader) ([]sqltext.Statement, error) {
	script, err := textfile.Read(source, maxScript)
	if err != nil {
		return nil, problem.Input("%s: %w", name, err)
	}
	statements, err := sqltext.Split(script)
	if err != nil {
		return nil, problem.Input("%s: %w", name, err)
	}
	return statements, nil
}

// Expand replaces placeholders such as ${kafka} with their options. The result is not masked.
func (s *SQL) Expand(statement string) (string, error) {
	return sqltext.Expand(statement, s.lab.Model.Services.Placeholders("\n"))
}

// Execute runs one statement, as flink.Session does, and notes it in the journal. Its errors are masked.
func (s *SQL) Execute(ctx context.Context, statement string, out flink.Output) (flink.Result, error) {
	result, err := s.execute(ctx, statement, out)
	return result, errors.Join(err, s.record(statement, err))
}

// Unrecorded is Execute for a statement that is no part of the user's work in the lab, and stays out of its journal.
func (s *SQL) Unrecorded(ctx context.Context, statement string, out flink.Output) (flink.Result, error) {
	return s.execute(ctx, statement, out)
}

func (s *SQL) execute(ctx context.Context, statement string, out flink.Output) (flink.Result, error) {
	expanded, err := prepare(s.lab.Model, statement)
	if err != nil {
		return flink.Result{}, err
	}
	if err := s.checkBrokers(ctx, expanded); err != nil {
		return flink.Result{}, err
	}
	result, err := s.session.Execute(ctx, expanded, out)
	if err != nil && len(s.outside) > 0 && strings.Contains(problem.Of(err).Log, "bootstrap") {
		err = problem.Failure("%w", err).Try("%s", outsideAdvice(s.outside))
	}
	return result, maskError(ctx, s.lab, err)
}

// prepare returns a statement as Flink must get it, and has the lab's masker learn its secrets.
func prepare(lab *model.Lab, statement string) (string, error) {
	// The options go on one line, so that the line number in an error is the user's.
	expanded, err := sqltext.Expand(statement, lab.Services.Placeholders(" "))
	if err != nil {
		return "", err
	}
	if expanded, err = sqltext.FillSQL(expanded); err != nil {
		return "", err
	}
	return expanded, mask.For(lab).Learn(append(sqltext.ValuesInSQL(expanded), sqltext.Supplied(statement)...))
}

func (s *SQL) record(statement string, outcome error) error {
	masker := mask.For(s.lab.Model)
	hidden := masker.Hider().SQL(journal.Portable(s.lab.Model, statement))
	entry := journal.Entry{Session: s.id, Time: time.Now(), Statement: hidden}
	if outcome != nil {
		// A malformed statement may have a secret outside any string.
		entry.Statement, entry.Error = masker.Text(hidden), masker.Text(outcome.Error())
	}
	return journal.Append(s.lab.folder, entry)
}

// Plan returns the graph of a job that the session has started, with the options of its tables. It is not masked.
func (s *SQL) Plan(ctx context.Context, jobID string) (*flink.Plan, error) {
	return s.session.Plan(ctx, jobID)
}

// Settings returns the session's options. They are not masked.
func (s *SQL) Settings(ctx context.Context) map[string]string { return s.session.Settings(ctx) }

// checkBrokers warns of brokers that the lab's network will keep a table from reaching.
// A name fails quickly by itself, but an address would take a minute to time out.
func (s *SQL) checkBrokers(ctx context.Context, statement string) error {
	names, addresses := outsideBrokers(s.lab.Spec, statement)
	if len(addresses) > 0 {
		return problem.Failure("%s is outside the lab, where Flink cannot reach", strings.Join(addresses, ", ")).
			Try("Use ${kafka}, or a host name that kafka.hosts in the lab file lists. " +
				"Set network.outside only to reach the real broker.")
	}
	if len(names) > 0 {
		s.outside = append(s.outside, names...)
		progress.Notice(ctx, "%s", outsideAdvice(names))
	}
	return nil
}

// Close ends the session. The jobs of its INSERTs run on.
func (s *SQL) Close(ctx context.Context) error { return s.session.Close(ctx) }
