package stack

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/textfile"
)

// maxScript is the most SQL that lab reads from one file, in bytes.
const maxScript = 4 << 20

// Flink returns a client of the jobmanager.
func (l *Lab) Flink() *flink.Cluster {
	return flink.NewCluster(l.FlinkURL()).WithToken(l.layout.Secrets.Token)
}

func (l *Lab) gateway() *flink.Gateway {
	return flink.NewGateway(l.layout.URL(spec.SQLClient), l.Flink())
}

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
	statements, err := l.initStatements()
	if err != nil {
		return nil, err
	}
	session, err := l.gateway().Open(ctx)
	if err != nil {
		return nil, cmp.Or(l.Alive(ctx), err)
	}
	sql := &SQL{lab: l, session: session, id: rand.Text()}
	for _, statement := range statements {
		if _, err := sql.execute(ctx, statement.Text, flink.Output{}); err != nil {
			return nil, errors.Join(fmt.Errorf("%s:%d: %w", l.folder.Path(initFile), statement.Line, err), sql.Close(ctx))
		}
	}
	return sql, nil
}

func (l *Lab) initStatements() ([]sqltext.Statement, error) {
	path := l.folder.Path(initFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadScript(path, file)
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

// Expand replaces ${kafka} with the options that reach the lab's Kafka. The result is not masked.
func (s *SQL) Expand(statement string) (string, error) {
	return expand(statement, s.lab.layout.TableOptions("\n"))
}

func expand(statement, options string) (string, error) {
	return sqltext.Expand(statement, map[string]string{"kafka": options})
}

// Execute runs one statement, as flink.Session does, and notes it in the journal. Its errors are masked.
func (s *SQL) Execute(ctx context.Context, statement string, out flink.Output) (flink.Result, error) {
	result, err := s.execute(ctx, statement, out)
	return result, errors.Join(err, s.lab.record(s.id, statement, err))
}

// Unrecorded is Execute for a statement that is no part of the user's work in the lab, and stays out of its journal.
func (s *SQL) Unrecorded(ctx context.Context, statement string, out flink.Output) (flink.Result, error) {
	return s.execute(ctx, statement, out)
}

func (s *SQL) execute(ctx context.Context, statement string, out flink.Output) (flink.Result, error) {
	expanded, err := expand(statement, s.lab.layout.TableOptions(" ")) // on one line, so that an error's line is the user's
	if err != nil {
		return flink.Result{}, err
	}
	if expanded, err = sqltext.FillSQL(expanded); err != nil {
		return flink.Result{}, err
	}
	if err := memoryOf(s.lab).learn(append(sqltext.ValuesInSQL(expanded), sqltext.Supplied(statement)...)); err != nil {
		return flink.Result{}, err
	}
	if err := s.checkBrokers(ctx, expanded); err != nil {
		return flink.Result{}, err
	}
	result, err := s.session.Execute(ctx, expanded, out)
	if err != nil && len(s.outside) > 0 && strings.Contains(problem.Of(err).Log, "bootstrap") {
		err = problem.Failure("%w", err).Try("%s", outsideAdvice(s.outside))
	}
	return result, maskErrorFor(ctx, s.lab, err)
}

// checkBrokers warns of brokers that the lab's network will keep a table from reaching.
// A name fails quickly by itself, but an address would take a minute to time out.
func (s *SQL) checkBrokers(ctx context.Context, statement string) error {
	names, addresses := s.lab.outsideBrokers(statement)
	if len(addresses) > 0 {
		return problem.Failure("%s is outside the lab, where Flink cannot reach", strings.Join(addresses, ", ")).
			Try("Use ${kafka}, or a host name that kafka.hosts in the lab file lists. Set network.outside only to reach the real broker.")
	}
	if len(names) > 0 {
		s.outside = append(s.outside, names...)
		progress.Notice(ctx, "%s", outsideAdvice(names))
	}
	return nil
}

// Close ends the session. The jobs of its INSERTs run on.
func (s *SQL) Close(ctx context.Context) error { return s.session.Close(ctx) }
