package bundle

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/userfile"
)

// mostAtOnce bounds the labs whose packages are fetched together.
const mostAtOnce = 8

// Pull gets all that the needs name, so that they run with no network and start at full speed.
func Pull(ctx context.Context, host *stack.Host, needs []Need) error {
	if err := pullPackages(ctx, host, needs); err != nil {
		return err
	}
	// Making an archive takes a running lab, so it is done for one need at a time.
	return progress.Phase(ctx, "Prepare the labs to start quickly", func() error {
		for _, need := range needs {
			if err := host.Fetch(noticesOnly(ctx), need.Lab); err != nil {
				return err
			}
		}
		return nil
	})
}

func noticesOnly(ctx context.Context) context.Context {
	return progress.With(ctx, func(event progress.Event) {
		if event.Kind == progress.Noticed {
			progress.Emit(ctx, event)
		}
	})
}

func pullPackages(ctx context.Context, host *stack.Host, needs []Need) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostAtOnce)
	var jars []string
	for _, need := range needs {
		jars = append(jars, need.Jars...)
		group.Go(func() error { return host.FetchPackages(ctx, need.Lab) })
		for _, job := range need.Jobs {
			group.Go(func() error { return buildJob(ctx, host, need.Lab, job) })
		}
	}
	group.Go(func() error { _, err := host.Jars(ctx, jars); return err })
	if hasJobs(needs) {
		// With the build tools, a job that the user has edited builds with no network too.
		group.Go(func() error { _, err := host.Images.Maven.JobTools(ctx); return err })
	}
	return group.Wait()
}

func hasJobs(needs []Need) bool {
	return slices.ContainsFunc(needs, func(need Need) bool { return len(need.Jobs) > 0 })
}

func buildJob(ctx context.Context, host *stack.Host, lab spec.Lab, project userfile.File) error {
	source, err := project.FS()
	if err != nil {
		return err
	}
	_, err = host.BuildJob(ctx, lab, source)
	return err
}
