package workshop

import (
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const (
	stateName   = "workshop"
	stateFormat = 1
)

// state is an attendee's progress. It is in the lab's folder, so it lasts until that is purged.
type state struct {
	Format int `json:"format"`
	// Folder is the work folder.
	Folder  string `json:"folder"`
	Unaided bool   `json:"unaided,omitempty"`
	// Ready is false from when the lab starts to change until the lesson or drill is set up.
	Ready bool `json:"ready"`
	// Hints counts those shown for the current lesson or drill.
	Hints int `json:"hints,omitempty"`

	Workshop string   `json:"workshop,omitempty"`
	Source   string   `json:"source,omitempty"`
	Lesson   string   `json:"lesson,omitempty"`
	Passed   []string `json:"passed,omitempty"`

	// Seed and FaultHash identify a drill's fault without naming it.
	Seed      string `json:"seed,omitempty"`
	FaultHash string `json:"draw,omitempty"`
}

func (r *state) isDrill() bool { return r.FaultHash != "" }

func loadState(labDir string) (r state, err error) {
	if err = workdir.Dir(labDir).Load(stateName, &r); err == nil && r.Format != stateFormat {
		err = problem.Env("the progress in %s has format %d, and this lab reads format %d",
			labDir, r.Format, stateFormat).
			Try("Use the release of lab that saved it, or start afresh after `lab down --purge`.")
	}
	return r, err
}

func (r *state) save(labDir string) error {
	r.Format = stateFormat
	return workdir.Dir(labDir).Save(stateName, r)
}

// nextHint counts one more of the hints as shown, if there is one, and returns those shown so far.
func (r *state) nextHint(labDir string, hints []string) (shown []string, total int, err error) {
	r.Hints = min(r.Hints+1, len(hints))
	return hints[:r.Hints], len(hints), r.save(labDir)
}

// Unaided reports whether the lab's user is meant to find causes without being told them.
func Unaided(lab *stack.Lab) bool {
	saved, err := loadState(lab.Dir)
	return err == nil && saved.Unaided
}
