package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

func (a *app) workshopShowCommand() *cobra.Command {
	command := &cobra.Command{Use: "show [LESSON]", Short: "Show the current lesson again, or another", Args: cobra.MaximumNArgs(1)}
	return a.onExercise(command, exercise{drill: a.showDrill, lesson: func(_ context.Context, s *workshop.Session, args []string) error {
		lesson, err := chosenLesson(s, args)
		switch {
		case err != nil:
			return err
		case lesson == s.Lesson:
			a.showLesson(s)
		default:
			a.showMarkdown(s.Workshop.Page(lesson) + fmt.Sprintf("\n---\n\nThe lab is set up for %s. `lab workshop reset %d` comes here.", s.Place(), lesson.Number))
		}
		return nil
	}})
}

func chosenLesson(s *workshop.Session, args []string) (*workshop.Lesson, error) {
	if len(args) == 0 {
		return s.Lesson, nil
	}
	return s.Workshop.Find(args[0])
}

func (a *app) workshopCheckCommand() *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Look at the lab, and say what is still missing"}
	return a.onExercise(command, exercise{drill: a.checkDrill, lesson: func(ctx context.Context, s *workshop.Session, _ []string) error {
		verdicts, err := s.Check(ctx)
		if err != nil {
			return err
		}
		return a.showVerdicts(s, verdicts)
	}})
}

func (a *app) workshopHintCommand() *cobra.Command {
	return a.onExercise(&cobra.Command{Use: "hint", Short: "Give one more hint"}, exercise{
		lesson: func(_ context.Context, s *workshop.Session, _ []string) error { return a.showHints(s.Hints()) },
		drill:  func(_ context.Context, _ *stack.Host, d *workshop.Drill) error { return a.showHints(d.Hints()) },
	})
}

func (a *app) workshopSolveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "solve",
		Short: "Show the solution and apply it, keeping a copy of your files",
	}
	return a.onExercise(command, exercise{drill: a.solveDrill, lesson: func(ctx context.Context, s *workshop.Session, _ []string) error {
		page, err := s.Lesson.SolutionPage()
		if err != nil {
			return err
		}
		a.showMarkdown("# Solution: " + s.Lesson.Title + "\n\n" + page)
		fmt.Fprintln(a.stdout)
		verdicts, err := s.Solve(ctx)
		if err != nil {
			return err
		}
		return a.showVerdicts(s, verdicts)
	}})
}

func (a *app) workshopNextCommand() *cobra.Command {
	var skip bool
	command := &cobra.Command{
		Use:   "next",
		Short: "Move on to the next lesson",
		Long: "Move on to the next lesson, once this one's checks have passed.\n" +
			"Each lesson starts with its own jobs and records: the others are removed. Your files stay.",
	}
	command.Flags().BoolVar(&skip, "skip", false, "move on without passing, with the solution's files")
	return a.onExercise(command, exercise{
		lesson: func(ctx context.Context, s *workshop.Session, _ []string) error { return a.nextLesson(ctx, s, skip) },
		drill: func(context.Context, *stack.Host, *workshop.Drill) error {
			return problem.Input("a drill has no next lesson").Try("`lab workshop drill` starts another.")
		},
	})
}

func (a *app) nextLesson(ctx context.Context, s *workshop.Session, skip bool) error {
	if !skip && !s.Passed(s.Lesson) {
		verdicts, err := s.Check(ctx)
		if err != nil {
			return err
		}
		if !s.Passed(s.Lesson) {
			err := a.showVerdicts(s, verdicts)
			a.showMarkdown("`lab workshop next --skip` moves on all the same.")
			return err
		}
	}
	if s.Following() == nil {
		a.showMarkdown(farewell(s))
		return nil
	}
	if err := s.Next(ctx); err != nil {
		return err
	}
	a.showLesson(s)
	return nil
}

func (a *app) workshopResetCommand() *cobra.Command {
	var keepFiles bool
	command := &cobra.Command{
		Use:   "reset [LESSON]",
		Short: "Go to the start of this lesson, or of any other, keeping a copy of your files",
		Long: "Go to the start of this lesson, or of the one with that number. This cancels the lab's jobs, empties its topics,\n" +
			"and puts back its settings and the lesson's files. Yours are copied to kept/ in the work folder first.",
		Args: cobra.MaximumNArgs(1),
	}
	command.Flags().BoolVar(&keepFiles, "keep-files", false, "reset only the lab, and leave the work folder's files as they are")
	return a.onExercise(command, exercise{
		drill: func(ctx context.Context, _ *stack.Host, d *workshop.Drill) error {
			return a.startDrill(ctx, d.Options())
		},
		lesson: func(ctx context.Context, s *workshop.Session, args []string) error {
			lesson, err := chosenLesson(s, args)
			if err != nil {
				return err
			}
			moved := lesson != s.Lesson
			if err := s.Reset(ctx, lesson, keepFiles); err != nil {
				return err
			}
			if moved {
				a.showLesson(s)
			} else {
				a.showMarkdown("You are at the start of " + s.Place() + ". `lab workshop show` shows it.")
			}
			return nil
		},
	})
}
