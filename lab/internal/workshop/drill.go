package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// flowPatience is how long a drill's job has to start, and then to write.
const flowPatience = 30 * time.Second

// Drill is a lab that one of the catalogue's faults has secretly broken.
type Drill struct {
	Lab *stack.Lab

	host   *stack.Host
	recipe *repro.Recipe
	saved  record
}

// DrillOptions choose a drill.
type DrillOptions struct {
	// Name is the lab's, and by default "drill".
	Name string
	// Seed picks the fault. By default it is a random number.
	Seed string
	// All draws from the whole catalogue, and not only the faults that need the default versions and jars.
	All bool
}

// StartDrill brings up a broken lab, in place of an earlier drill of that name, and runs its pipeline once.
func StartDrill(ctx context.Context, host *stack.Host, options DrillOptions) (*Drill, error) {
	name := cmp.Or(options.Name, "drill")
	seed := cmp.Or(strings.ToLower(strings.TrimSpace(options.Seed)), fmt.Sprint(1000+rand.IntN(9000)))
	recipe, err := drawRecipe(seed, options.All)
	if err != nil {
		return nil, err
	}
	folder, err := clearForDrill(ctx, host, name)
	if err != nil {
		return nil, err
	}
	d := &Drill{host: host, recipe: recipe, saved: record{Folder: folder, Unaided: true, Seed: seed, Draw: lot(seed, recipe.Entry.ID)}}
	if err := d.saved.save(folder); err != nil {
		return nil, err
	}
	trial, err := repro.Start(ctx, host, name, recipe, stack.UpOptions{})
	if err != nil {
		return nil, err
	}
	defer trial.Close()
	err = progress.Phase(ctx, "Run the pipeline", func() error {
		_, err := trial.Provoke(progress.Silent(ctx))
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Lab, d.saved.Ready = trial.Lab, true
	return d, d.saved.save(folder)
}

func openDrill(host *stack.Host, lab *stack.Lab, saved record) (*Drill, error) {
	ids, err := drawn(saved.Seed)
	if err != nil {
		return nil, err
	}
	found := slices.IndexFunc(ids, func(id string) bool { return lot(saved.Seed, id) == saved.Draw })
	if found < 0 || !saved.Ready {
		return nil, problem.Input("the drill in %s was interrupted, or set up by another release of lab", lab.Name).
			Try("Start it again with `lab workshop drill --seed %s`.", saved.Seed)
	}
	recipe, err := repro.Load(ids[found], labfile.Overrides{})
	return &Drill{Lab: lab, host: host, recipe: recipe, saved: saved}, err
}

// clearForDrill removes an earlier drill, whose leftovers would be part of the new lab, and keeps the attendee's files.
func clearForDrill(ctx context.Context, host *stack.Host, name string) (string, error) {
	lab, saved, err := existing(ctx, host, name)
	if err != nil {
		return "", err
	}
	if lab != nil && !saved.isDrill() {
		return "", nameTaken(name)
	}
	dir, err := workdir.Named(host.Home, name)
	if err != nil {
		return "", err
	}
	return string(dir), inFolder(ctx, string(dir), func(folder *workFolder) error {
		if lab != nil {
			if err := errors.Join(folder.keepEdits(lab), lab.Purge(progress.Silent(ctx))); err != nil {
				return err
			}
		}
		return folder.setAllAside()
	})
}

// Options returns what starts this same drill again.
func (d *Drill) Options() DrillOptions {
	usual, _ := drawRecipe(d.saved.Seed, false)
	return DrillOptions{Name: d.Lab.Name, Seed: d.saved.Seed, All: usual == nil || usual.Entry.ID != d.recipe.Entry.ID}
}

// Check cancels the lab's jobs and runs the attendee's pipeline. Found is why no records flowed, or nil.
func (d *Drill) Check(ctx context.Context) (found, err error) { return d.check(ctx, flowPatience) }

func (d *Drill) check(ctx context.Context, patience time.Duration) (found, err error) {
	if err := d.Lab.Containers.CheckUp(ctx); err != nil {
		return nil, err
	}
	trial := repro.Attach(d.host, d.Lab, d.recipe)
	defer trial.Close()
	found = progress.Phase(ctx, "Run "+repro.PipelineFile, func() error { return trial.Flows(progress.Silent(ctx), patience) })
	return found, notTheAttendees(ctx, found)
}

// Solve keeps a copy of the attendee's files, mends the lab, and checks it.
func (d *Drill) Solve(ctx context.Context) (fix repro.Fix, found, err error) {
	if err := d.Lab.Containers.CheckUp(ctx); err != nil {
		return fix, nil, err
	}
	err = inFolder(ctx, d.Lab.Dir, func(folder *workFolder) error {
		if folder.has(repro.PipelineFile) {
			return errors.Join(folder.keepEdits(d.Lab), folder.setAside(repro.PipelineFile))
		}
		return folder.keepEdits(d.Lab)
	})
	if err != nil {
		return fix, nil, err
	}
	trial := repro.Attach(d.host, d.Lab, d.recipe)
	defer trial.Close()
	if fix, err = trial.Mend(ctx); err != nil {
		return fix, nil, err
	}
	found, err = d.check(ctx, solutionPatience)
	return fix, found, err
}

// Hints returns the hints so far, with one more than last time if there is one.
func (d *Drill) Hints() (shown []string, total int, err error) {
	entry := d.recipe.Entry
	return d.saved.nextHint(d.Lab.Dir, []string{
		"Who failed first? Try `lab logs SERVICE` for `sql-client`, `jobmanager`, `taskmanager1` and then the rest. " +
			"Look for the first WARN or ERROR after the start, and read a stack trace from its last `Caused by`.",
		"This is in the logs. Find it, and read the lines around it:\n\n" + markdown.Code("text", entry.Error),
		escape(entry.Cause),
		escape(entry.Fix),
	})
}
