package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
)

type sqlFlags struct {
	files, texts []string
	count        int
	timeout      time.Duration
	asJSON       bool
}

// statement is a statement with where it came from.
type statement struct {
	sqltext.Statement
	source string
}

func (a *app) sqlCommand() *cobra.Command {
	var flags sqlFlags
	command := &cobra.Command{
		Use:   "sql [-f FILE]... [-e SQL]...",
		Short: "Open Flink's SQL client, or run statements",
		Long: "Open Flink's own SQL client. With -f, -e or piped input, run the statements instead (files first),\n" +
			"print their rows, and stop at the first failure. There, ${kafka} stands for what `lab connect sql` prints.\n" +
			"A streaming INSERT returns once its job runs. Each call starts with only the tables of the lab's init.sql.",
		Example: "  lab sql\n  lab sql -f tables.sql -e 'SELECT * FROM orders' --count 10",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if len(flags.files)+len(flags.texts) == 0 && !isTerminal(a.stdin) {
				flags.files = []string{"-"}
			}
			statements, err := interruptibly(command.Context(), func() ([]statement, error) { return a.readStatements(flags) })
			if err != nil {
				return err
			}
			lab, err := a.findLab(command)
			if err != nil {
				return err
			}
			if len(flags.files)+len(flags.texts) == 0 {
				return lab.SQLClient(command.Context())
			}
			return a.runStatements(command.Context(), lab, statements, flags)
		},
	}
	addNameFlag(command)
	command.Flags().StringArrayVarP(&flags.files, "file", "f", nil, "a file of statements, or - for standard input")
	command.Flags().StringArrayVarP(&flags.texts, "execute", "e", nil, "statements to run")
	command.Flags().IntVar(&flags.count, "count", 0, "end each query after this many rows, and fail if it has fewer")
	command.Flags().DurationVar(&flags.timeout, "timeout", 0, "end each query after this long")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print each row as a line of JSON")
	return command
}

func (a *app) readStatements(flags sqlFlags) (all []statement, err error) {
	if flags.count < 0 || flags.timeout < 0 {
		return nil, problem.Input("--count and --timeout cannot be negative").Try("Leave them out for no limit.")
	}
	read := func(name string, source io.Reader) {
		statements, readErr := stack.ReadScript(name, source)
		for _, s := range statements {
			all = append(all, statement{s, name})
		}
		err = errors.Join(err, readErr)
	}
	for _, name := range flags.files {
		if name == "-" {
			read("stdin", a.stdin)
			continue
		}
		file, err := os.Open(name)
		if err != nil {
			return nil, problem.Input("%w", err).Try("Check the path after -f.")
		}
		read(name, file)
		_ = file.Close()
	}
	for _, text := range flags.texts {
		read("-e", strings.NewReader(text))
	}
	return all, err
}

func (a *app) runStatements(ctx context.Context, lab *stack.Lab, statements []statement, flags sqlFlags) error {
	session, err := lab.OpenSQL(ctx)
	if err != nil {
		return err
	}
	for _, s := range statements {
		if err = runStatement(ctx, session, s.Text, &rowPrinter{app: a, mask: maskFor(lab, s.Text), flags: flags}); err != nil {
			err = fmt.Errorf("%s:%d: %w", s.source, s.Line, err)
			break
		}
	}
	return cmp.Or(err, session.Close(ctx))
}

func runStatement(ctx context.Context, session *stack.SQL, text string, rows *rowPrinter) error {
	result, err := session.Execute(ctx, text, flink.Output{
		Job: func(string) { rows.query = true },
		Columns: func(names []string) {
			// Flink is asked while the job deploys, when there are no rows to print yet.
			rows.updating = rows.query && !rows.flags.asJSON && !flink.OnlyInserts(ctx, session.Unrecorded, text)
			rows.begin(names)
		},
		Row:   rows.print,
		Limit: rows.flags.timeout,
	})
	switch {
	case err != nil && !errors.Is(err, flink.ErrTimeUp):
		return err
	case rows.err == nil && rows.columns != nil && result.JobID != "" && rows.printed < rows.flags.count:
		return problem.Failure("got %d of %d rows", rows.printed, rows.flags.count).
			Try("Check with `lab consume` that the topic has records, and that the table reads from 'earliest-offset'.")
	case err == nil && result.Streaming:
		progress.Notice(ctx, "Job %s is running.", result.JobID)
	}
	return rows.err
}

var showsSettings = regexp.MustCompile(`(?i)^(SHOW|SET|DESC|DESCRIBE|EXPLAIN)\b`)

// maskFor masks what a statement shows of tables and settings. A query's rows are data, and stay as they are.
func maskFor(lab *stack.Lab, statement string) func(string) string {
	if showsSettings.MatchString(statement) {
		return lab.Mask
	}
	return func(row string) string { return row }
}
