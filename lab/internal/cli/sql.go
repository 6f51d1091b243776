package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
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
	scripts []script
	count   int
	timeout time.Duration
	asJSON  bool
	// service is the database to run the statements in, or "" for Flink.
	service string
}

// script is the value of one -f or -e.
type script struct {
	value  string
	isFile bool
}

// open returns the script's text, and its name for errors.
func (s script) open(stdin io.Reader) (name string, source io.ReadCloser, err error) {
	switch {
	case !s.isFile:
		return "-e", io.NopCloser(strings.NewReader(s.value)), nil
	case s.value == "-":
		return "stdin", io.NopCloser(stdin), nil
	}
	file, err := os.Open(s.value)
	if err != nil {
		return "", nil, problem.Input("%w", err).Try("Check the path after -f.")
	}
	return s.value, file, nil
}

// scriptFlag adds to a list that -f and -e share, which keeps them in the order typed.
type scriptFlag struct {
	scripts *[]script
	isFile  bool
}

func (f scriptFlag) Set(value string) error {
	*f.scripts = append(*f.scripts, script{value, f.isFile})
	return nil
}

func (scriptFlag) String() string { return "" }

func (scriptFlag) Type() string { return "stringArray" }

// statement is a statement with where it came from.
type statement struct {
	sqltext.Statement
	source string
}

func newSQLCommand(env *environment) *cobra.Command {
	var flags sqlFlags
	command := &cobra.Command{
		Use:   "sql [-f FILE]... [-e SQL]...",
		Short: "Open Flink's SQL client, or run statements",
		Long: "Open Flink's own SQL client. With -f, -e or piped input, run the statements in the order typed,\n" +
			"print their rows, and stop at the first failure.\n" +
			"In those statements, ${kafka} stands for what `lab connect sql` prints.\n" +
			"Beside -f or -e, piped input is read only where you add `-f -`.\n" +
			"A streaming INSERT returns once its job has read what its topics hold, or has run for 15 seconds.\n" +
			"Each call starts with only the tables of the lab's init.sql.\n" +
			"With --service, each script goes whole to that database's own client, and not to Flink.",
		Example: examples(
			"lab sql",
			"lab sql -f tables.sql -e 'SELECT * FROM orders' --count 10",
			"lab sql --service postgres -e 'SELECT * FROM customers'",
		),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command, env) },
	}
	addNameFlag(command)
	command.Flags().VarP(scriptFlag{&flags.scripts, true}, "file", "f",
		"a `file` of statements, or - for standard input")
	command.Flags().VarP(scriptFlag{&flags.scripts, false}, "execute", "e", "`statements` to run")
	command.Flags().IntVar(&flags.count, "count", 0, "end each query after this many rows, and fail if it has fewer")
	command.Flags().DurationVar(&flags.timeout, "timeout", 0, "end each query after this long")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print each row as a line of JSON")
	command.Flags().StringVar(&flags.service, "service", "", "run the statements in this `database` of the lab")
	_ = command.RegisterFlagCompletionFunc("service", completeDatabases) // fails only for a flag that is missing
	for _, onlyForFlink := range []string{"count", "timeout", "json"} {
		command.MarkFlagsMutuallyExclusive("service", onlyForFlink)
	}
	return command
}

func (flags sqlFlags) run(command *cobra.Command, env *environment) error {
	if len(flags.scripts) == 0 && !isTerminal(env.stdin) {
		flags.scripts = []script{{"-", true}}
	}
	if command.Flags().Changed("service") {
		return sqlInDatabase(command, env, flags)
	}
	read := func() ([]statement, error) { return readStatements(env.stdin, flags) }
	statements, err := interruptibly(command.Context(), read)
	if err != nil {
		return err
	}
	lab, err := env.findLab(command)
	if err != nil {
		return err
	}
	if len(flags.scripts) == 0 {
		return lab.SQLClient(command.Context())
	}
	return runStatements(command.Context(), env, lab, statements, flags)
}

func readStatements(stdin io.Reader, flags sqlFlags) (all []statement, err error) {
	if flags.count < 0 || flags.timeout < 0 {
		return nil, problem.Input("--count and --timeout cannot be negative").Try("Leave them out for no limit.")
	}
	for _, script := range flags.scripts {
		name, source, openErr := script.open(stdin)
		if openErr != nil {
			return nil, openErr
		}
		statements, readErr := stack.ReadScript(name, source)
		_ = source.Close()
		for _, s := range statements {
			all = append(all, statement{s, name})
		}
		err = errors.Join(err, readErr)
	}
	return all, err
}

func runStatements(
	ctx context.Context, env *environment, lab *stack.Lab, statements []statement, flags sqlFlags,
) error {
	session, err := lab.OpenSQL(ctx)
	if err != nil {
		return err
	}
	for _, s := range statements {
		rows := &rowPrinter{stdout: env.stdout, stderr: env.stderr, mask: maskFor(lab, s.Text), flags: flags}
		if err = runStatement(ctx, lab, session, s.Text, rows); err != nil {
			err = fmt.Errorf("%s:%d: %w", s.source, s.Line, err)
			break
		}
	}
	return cmp.Or(err, session.Close(ctx))
}

func runStatement(ctx context.Context, lab *stack.Lab, session *stack.SQL, text string, rows *rowPrinter) error {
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
	case err != nil && !errors.Is(err, flink.ErrTimeout):
		return err
	case rows.err == nil && rows.columns != nil && result.JobID != "" && rows.printed < rows.flags.count:
		return problem.Failure("got %d of %d rows", rows.printed, rows.flags.count).
			Try("Check with `lab consume` that the topic has records, and that the table reads from 'earliest-offset'.")
	case err == nil && result.Streaming:
		plan, _ := session.Plan(ctx, result.JobID) // it only makes the wait shorter
		if plan != nil && plan.Settings == nil {
			plan.Settings = session.Settings(ctx)
		}
		if err := watchNewJob(ctx, lab, result.JobID, plan); err != nil {
			return err
		}
		progress.Notice(ctx, "Job %s is running.", result.JobID)
	}
	return rows.err
}

// maskFor masks what a statement shows of tables and settings. A query's rows are data, and stay as they are.
func maskFor(lab *stack.Lab, statement string) func(string) string {
	if sqltext.Parse(statement).Kind == sqltext.Show || sqltext.Keyword(statement) == "SET" {
		return lab.Mask
	}
	return func(row string) string { return row }
}
