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

// pipelineTimeout is how long a drill's job has to start, and then to write.
const pipelineTimeout = 30 * time.Second

// Drill is a lab that one of the catalogue's faults has secretly broken.
type Drill struct {
	Lab *stack.Lab

	host   *stack.Host
	recipe *repro.Recipe
	saved  state
}

// DrillOptions choose a drill.
type DrillOptions struct {
	// Name is the lab's, and by default "drill".
	Name string
	// Seed picks the fault. By default it is a random number.
	Seed string
	// All picks from the whole catalogue, and not only the faults that need the default versions and jars.
	All bool
}

// StartDrill brings up a broken lab, in place of an earlier drill of that name, and runs its pipeline once.
func StartDrill(ctx context.Context, host *stack.Host, options DrillOptions) (*Drill, error) {
	name := cmp.Or(options.Name, "drill")
	seed := strings.ToLower(strings.TrimSpace(options.Seed))
	if seed == "" {
		seed = fmt.Sprint(1000 + rand.IntN(9000))
	}
	recipe, err := pickRecipe(seed, options.All)
	if err != nil {
		return nil, err
	}
	folder, err := clearForDrill(ctx, host, name)
	if err != nil {
		return nil, err
	}
	saved := state{Folder: folder, Unaided: true, Seed: seed, FaultHash: faultHash(seed, recipe.Entry.ID)}
	d := &Drill{host: host, recipe: recipe, saved: saved}
	if err := d.saved.save(folder); err != nil {
		return nil, err
	}
	broken, err := repro.Start(ctx, host, name, recipe, stack.UpOptions{})
	if err != nil {
		return nil, err
	}
	defer broken.Close()
	err = progress.Phase(ctx, "Run the pipeline", func() error {
		_, err := broken.TriggerError(progress.Silent(ctx))
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Lab, d.saved.Ready = broken.Lab, true
	return d, d.saved.save(folder)
}

func openDrill(host *stack.Host, lab *stack.Lab, saved state) (*Drill, error) {
	ids, err := idsInSeedOrder(saved.Seed)
	if err != nil {
		return nil, err
	}
	found := slices.IndexFunc(ids, func(id string) bool { return faultHash(saved.Seed, id) == saved.FaultHash })
	if found < 0 || !saved.Ready {
		return nil, problem.Input("the drill in %s was interrupted, or set up by another release of lab", lab.Name).
			Try("Start it again with `lab workshop drill --seed %s`.", saved.Seed)
	}
	recipe, err := repro.Load(ids[found], labfile.Overrides{})
	return &Drill{Lab: lab, host: host, recipe: recipe, saved: saved}, err
}

// clearForDrill removes an earlier drill, so that the new lab has nothing of it, and backs up its files.
func clearForDrill(ctx context.Context, host *stack.Host, name string) (string, error) {
	lab, saved, err := findExisting(ctx, host, name)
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
			if err := errors.Join(folder.backUpEdits(lab), lab.Purge(progress.Silent(ctx))); err != nil {
				return err
			}
		}
		return folder.moveAllToBackup()
	})
}

// Options returns what starts this same drill again.
func (d *Drill) Options() DrillOptions {
	usual, _ := pickRecipe(d.saved.Seed, false)
	return DrillOptions{Name: d.Lab.Name, Seed: d.saved.Seed, All: usual == nil || usual.Entry.ID != d.recipe.Entry.ID}
}

// Check cancels the lab's jobs and runs the attendee's pipeline. Found is why no records flowed, or nil.
func (d *Drill) Check(ctx context.Context) (found, err error) { return d.check(ctx, pipelineTimeout) }

func (d *Drill) check(ctx context.Context, timeout time.Duration) (found, err error) {
	if err := d.Lab.Containers.CheckUp(ctx); err != nil {
		return nil, err
	}
	broken := repro.Attach(d.host, d.Lab, d.recipe)
	defer broken.Close()
	found = progress.Phase(ctx, "Run "+repro.PipelineFile, func() error {
		return broken.CheckPipeline(progress.Silent(ctx), timeout)
	})
	return found, environmentError(ctx, found)
}

// Solve keeps a copy of the attendee's files, fixes the lab, and checks it.
func (d *Drill) Solve(ctx context.Context) (fix repro.Fix, found, err error) {
	if err := d.Lab.Containers.CheckUp(ctx); err != nil {
		return fix, nil, err
	}
	err = inFolder(ctx, d.Lab.Dir, func(folder *workFolder) error {
		if folder.has(repro.PipelineFile) {
			return errors.Join(folder.backUpEdits(d.Lab), folder.moveToBackup(repro.PipelineFile))
		}
		return folder.backUpEdits(d.Lab)
	})
	if err != nil {
		return fix, nil, err
	}
	broken := repro.Attach(d.host, d.Lab, d.recipe)
	defer broken.Close()
	fix, err = broken.ApplyFix(ctx)
	if err != nil {
		return fix, nil, err
	}
	found, err = d.check(ctx, solutionTimeout)
	return fix, found, err
}

// Hints returns the hints so far, with one more than last time if there is one.
func (d *Drill) Hints() (shown []string, total int, err error) {
	entry := d.recipe.Entry
	return d.saved.nextHint(d.Lab.Dir, []string{
		"Who failed first? Try `lab logs SERVICE` for `sql-client`, `jobmanager`, `taskmanager1` " +
			"and then the rest. Look for the first WARN or ERROR after the start, " +
			"and read a stack trace from its last `Caused by`.",
		"This is in the logs. Find it, and read the lines around it:\n\n" + markdown.Code("text", entry.Error),
		escape(entry.Cause),
		escape(entry.Fix),
	})
}
