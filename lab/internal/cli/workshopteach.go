package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

func newWorkshopHandoutCommand(env *environment) *cobra.Command {
	var output string
	var solutions bool
	command := &cobra.Command{
		Use:   "handout NAME|FOLDER",
		Short: "Write a workshop as one HTML page to read or print",
		Example: examples(
			"lab workshop handout secure-kafka",
			"lab workshop handout ./my-workshop --solutions -o trainer.html",
		),
		ValidArgsFunction: completeWorkshops,
		Args:              cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			w, err := workshop.Load(args[0])
			if err != nil {
				return err
			}
			return writeHandout(env.stdout, w, solutions, output)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "",
		"the `file` to write, or - for standard output (default NAME.html, or NAME-solutions.html)")
	command.Flags().BoolVar(&solutions, "solutions", false, "include the hints and the solutions")
	return command
}

func writeHandout(out io.Writer, w *workshop.Workshop, solutions bool, output string) error {
	var page bytes.Buffer
	if err := w.Handout(&page, solutions); err != nil {
		return err
	}
	switch {
	case output == "-":
		_, err := page.WriteTo(out)
		return err
	case output == "" && solutions:
		output = w.ID + "-solutions.html"
	case output == "":
		output = w.ID + ".html"
	}
	if err := handoutOutput.check(output); err != nil {
		return err
	}
	if err := os.WriteFile(output, page.Bytes(), 0o644); err != nil { //nolint:gosec // a handout is for others to read
		return problem.Input("cannot write the handout: %w", err).Try("Name another file with -o.")
	}
	fmt.Fprintf(out, "Wrote %s.\n", output)
	return nil
}

func newWorkshopTestCommand(env *environment) *cobra.Command {
	var only []string
	command := &cobra.Command{
		Use:   "test NAME|FOLDER",
		Short: "Prove that each check fails before its solution and passes after it",
		Long: "Take a workshop's lessons in a temporary lab,\n" +
			"and prove that each check fails before its solution and passes after it.",
		ValidArgsFunction: completeWorkshops,
		Args:              cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			w, err := workshop.Load(args[0])
			if err != nil {
				return err
			}
			return testWorkshop(command.Context(), env.stdout, w, only)
		},
	}
	command.Flags().StringSliceVar(&only, "lesson", nil, "only these lessons, by `number` or folder")
	return command
}

func testWorkshop(ctx context.Context, out io.Writer, w *workshop.Workshop, only []string) error {
	if len(only) == 0 {
		for _, lesson := range w.Lessons {
			only = append(only, lesson.ID())
		}
	}
	var lessons []*workshop.Lesson
	checks := 0
	for _, name := range only {
		lesson, err := w.Find(name)
		if err != nil {
			return err
		}
		lessons, checks = append(lessons, lesson), checks+len(lesson.Checks)
	}
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	if err := workshop.Prove(ctx, host, w, lessons); err != nil {
		return err
	}
	fmt.Fprintf(out, "ok  %s: in %d of %d lessons, each check (%d) fails before its solution and passes after it\n",
		w.ID, len(lessons), len(w.Lessons), checks)
	return nil
}
