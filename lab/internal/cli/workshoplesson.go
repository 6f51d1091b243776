package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

func newWorkshopShowCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:   "show [LESSON]",
		Short: "Show the current lesson again, or another",
		Args:  cobra.MaximumNArgs(1),
	}
	return onExercise(command, env, exercise{lesson: showChosenLesson, drill: showDrill})
}

func showChosenLesson(_ context.Context, env *environment, s *workshop.Session, args []string) error {
	lesson, err := chosenLesson(s, args)
	switch {
	case err != nil:
		return err
	case lesson == s.Lesson:
		showLesson(env.stdout, s)
	default:
		footer := fmt.Sprintf("The lab is set up for %s. `lab workshop reset %d` comes here.", s.Place(), lesson.Number)
		showMarkdown(env.stdout, s.Workshop.Page(lesson)+"\n---\n\n"+footer)
	}
	return nil
}

func chosenLesson(s *workshop.Session, args []string) (*workshop.Lesson, error) {
	if len(args) == 0 {
		return s.Lesson, nil
	}
	return s.Workshop.Find(args[0])
}

func newWorkshopCheckCommand(env *environment) *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Look at the lab, and say what is still missing"}
	return onExercise(command, env, exercise{lesson: checkLesson, drill: checkDrill})
}

func checkLesson(ctx context.Context, env *environment, s *workshop.Session, _ []string) error {
	verdicts, err := s.Check(ctx)
	if err != nil {
		return err
	}
	return showVerdicts(env, s, verdicts)
}

func newWorkshopHintCommand(env *environment) *cobra.Command {
	command := &cobra.Command{Use: "hint", Short: "Give one more hint"}
	return onExercise(command, env, exercise{lesson: hintLesson, drill: hintDrill})
}

func hintLesson(_ context.Context, env *environment, s *workshop.Session, _ []string) error {
	hints, total, err := s.Hints()
	if err == nil {
		showHints(env.stdout, hints, total)
	}
	return err
}

func newWorkshopSolveCommand(env *environment) *cobra.Command {
	command := &cobra.Command{Use: "solve", Short: "Show the solution and apply it, keeping a copy of your files"}
	return onExercise(command, env, exercise{lesson: solveLesson, drill: solveDrill})
}

func solveLesson(ctx context.Context, env *environment, s *workshop.Session, _ []string) error {
	page, err := s.Lesson.SolutionPage()
	if err != nil {
		return err
	}
	showMarkdown(env.stdout, "# Solution: "+s.Lesson.Title+"\n\n"+page)
	fmt.Fprintln(env.stdout)
	verdicts, err := s.Solve(ctx)
	if err != nil {
		return err
	}
	return showVerdicts(env, s, verdicts)
}

type nextOptions struct{ skip bool }

func newWorkshopNextCommand(env *environment) *cobra.Command {
	var options nextOptions
	command := &cobra.Command{
		Use:   "next",
		Short: "Move on to the next lesson",
		Long: "Move on to the next lesson, once this one's checks have passed.\n" +
			"Each lesson starts with its own jobs and records: the others are removed. Your files stay.",
	}
	command.Flags().BoolVar(&options.skip, "skip", false, "move on without passing, with the solution's files")
	refuse := func(context.Context, *environment, *stack.Host, *workshop.Drill) error {
		return problem.Input("a drill has no next lesson").Try("`lab workshop drill` starts another.")
	}
	return onExercise(command, env, exercise{lesson: options.run, drill: refuse})
}

func (o *nextOptions) run(ctx context.Context, env *environment, s *workshop.Session, _ []string) error {
	if !o.skip && !s.Passed(s.Lesson) {
		verdicts, err := s.Check(ctx)
		if err != nil {
			return err
		}
		if !s.Passed(s.Lesson) {
			err := showVerdicts(env, s, verdicts)
			showMarkdown(env.stdout, "`lab workshop next --skip` moves on all the same.")
			return err
		}
	}
	if s.NextLesson() == nil {
		showMarkdown(env.stdout, closingText(s))
		return nil
	}
	if err := s.Next(ctx); err != nil {
		return err
	}
	showLesson(env.stdout, s)
	return nil
}

type resetOptions struct{ keepFiles bool }

func newWorkshopResetCommand(env *environment) *cobra.Command {
	var options resetOptions
	command := &cobra.Command{
		Use:   "reset [LESSON]",
		Short: "Go to the start of this lesson, or of any other, keeping a copy of your files",
		Long: "Go to the start of this lesson, or of the one with that number.\n" +
			"This cancels the lab's jobs, empties its topics, and puts back its settings and the lesson's files.\n" +
			"Your files are copied to kept/ in the work folder first.",
		Args: cobra.MaximumNArgs(1),
	}
	command.Flags().BoolVar(&options.keepFiles, "keep-files", false,
		"reset only the lab, and leave the work folder's files as they are")
	return onExercise(command, env, exercise{lesson: options.run, drill: resetDrill})
}

func (o *resetOptions) run(ctx context.Context, env *environment, s *workshop.Session, args []string) error {
	lesson, err := chosenLesson(s, args)
	if err != nil {
		return err
	}
	moved := lesson != s.Lesson
	if err := s.Reset(ctx, lesson, o.keepFiles); err != nil {
		return err
	}
	if moved {
		showLesson(env.stdout, s)
	} else {
		showMarkdown(env.stdout, "You are at the start of "+s.Place()+". `lab workshop show` shows it.")
	}
	return nil
}
