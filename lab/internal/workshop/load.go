package workshop

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
	"flinklab/scenarios"
)

const (
	shippedFolder = "workshops"
	workshopFile  = "workshop.yaml"
	// mostSought bounds a topic check, which compares each of its records with each of the topic's.
	mostSought = 50
)

// What a check's steps wait for unless they say otherwise: an attendee is watching.
const (
	expectWithin = 3 * time.Second
	queryWithin  = 20 * time.Second
)

// Shipped lists the workshops that ship with lab.
func Shipped() ([]spec.Listing, error) {
	listings := []spec.Listing{}
	for _, id := range ShippedNames() {
		w, err := Load(id)
		if err != nil {
			return nil, err
		}
		listings = append(listings, spec.Listing{ID: id, Title: w.Title})
	}
	return listings, nil
}

// ShippedNames returns the IDs of the shipped workshops.
func ShippedNames() []string {
	names, _ := fs.Glob(scenarios.FS, path.Join(shippedFolder, "*", workshopFile)) // fails only for a malformed pattern
	for i, name := range names {
		names[i] = path.Base(path.Dir(name))
	}
	return names
}

// Load reads and checks a shipped workshop, a workshop's folder, or its workshop.yaml.
// A shipped name wins over a folder of that name, which is ./name.
func Load(nameOrPath string) (*Workshop, error) {
	w := &Workshop{}
	document, err := w.decode(nameOrPath)
	if err != nil {
		return nil, err
	}
	document.CheckVersion(&w.Version)
	document.ResolveLab(&w.Lab, spec.Overrides{})
	w.readIntroduction(document)
	if len(w.Lessons) == 0 {
		document.Report(&w.Lessons, problem.Input("the workshop has no lessons"))
	}
	lab, taken := &w.Lab, map[string]bool{}
	for i := range w.Lessons {
		lesson := &w.Lessons[i]
		if taken[lesson.ID()] {
			document.Report(&lesson.Folder, problem.Input("an earlier lesson has the folder %s", lesson.ID()).Try("Give each lesson its own."))
		}
		lesson.Number, taken[lesson.ID()] = i+1, lesson.ID() != ""
		lesson.readFolder(document)
		lab = lesson.complete(document, lab)
	}
	if err := document.Err(); err != nil {
		return nil, err
	}
	w.Reads = document.Reads()
	return w, nil
}

func (w *Workshop) decode(nameOrPath string) (*spec.Document, error) {
	if id := strings.ToLower(nameOrPath); slices.Contains(ShippedNames(), id) {
		w.ID, w.Source = id, id
		return spec.DecodeFS(scenarios.FS, path.Join(shippedFolder, id, workshopFile), w)
	}
	file := nameOrPath
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(file, `./\`):
		return nil, problem.Unknown("workshop", file, ShippedNames())
	case err == nil && info.IsDir():
		file = filepath.Join(file, workshopFile)
	}
	source, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	w.ID, w.Source = workdir.NameFrom(filepath.Base(filepath.Dir(source))), source
	return spec.DecodeFile(file, nil, w)
}

// complete checks a lesson that follows one with the inherited lab, and returns the lab that it leaves.
func (l *Lesson) complete(document *spec.Document, inherited *spec.Lab) *spec.Lab {
	if l.Lab == nil {
		l.Lab = inherited
	} else {
		document.ResolveLab(l.Lab, spec.Overrides{})
	}
	solved := l.Lab
	if l.Solution.Lab != nil {
		solved = l.Solution.Lab
		document.ResolveLab(solved, spec.Overrides{})
	}
	document.CheckSteps(*l.Lab, l.Setup)
	document.CheckSteps(*l.Lab, l.Jobs)
	document.CheckSteps(*l.Lab, l.Shows)
	document.CheckSteps(*solved, l.Solution.Steps)
	if len(l.Checks) == 0 {
		document.Report(&l.Checks, problem.Input("the lesson has no checks"))
	}
	for i := range l.Checks {
		l.Checks[i].complete(document, *solved)
	}
	return solved
}

func (c *Check) complete(document *spec.Document, lab spec.Lab) {
	if kinds := slices.DeleteFunc([]bool{c.Topic != nil, c.Job != nil, len(c.Steps) > 0}, func(set bool) bool { return !set }); len(kinds) != 1 {
		document.Report(c, problem.Input("a check needs exactly one of: topic, job, steps"))
	}
	if c.Topic != nil {
		document.Report(&c.Topic.Name, spec.CheckTopic(c.Topic.Name))
		if len(c.Topic.Has) == 0 {
			document.Report(&c.Topic.Has, problem.Input("has needs a record, or an empty topic would pass"))
		}
		if len(c.Topic.Has)+len(c.Topic.Lacks) > mostSought {
			document.Report(&c.Topic.Has, problem.Input("a topic check looks for at most %d records", mostSought).Try("Use an expect step for more."))
		}
	}
	for i, name := range c.Tables {
		document.Report(&c.Tables[i], checkWorkName(name))
	}
	for i := range c.Steps {
		document.Report(&c.Steps[i], hurry(&c.Steps[i]))
	}
	document.CheckSteps(lab, c.Steps)
	for _, step := range c.Steps {
		// A query's line in workshop.yaml would only puzzle the attendee whose table fails it.
		for i := 0; step.Query != nil && i < len(step.Query.SQL.Statements); i++ {
			step.Query.SQL.Statements[i].At = spec.Position{}
		}
	}
}

// hurry shortens a step's default wait, and refuses a verb that would change the attendee's lab.
func hurry(step *spec.Step) error {
	switch {
	case step.Expect != nil && step.Expect.Within == 0:
		step.Expect.Within = expectWithin
	case step.Query != nil && step.Query.Within == 0:
		step.Query.Within = queryWithin
	case !slices.Contains([]string{"", "query", "expect", "exec"}, step.Verb()):
		return problem.Input("a check only looks, so it cannot have the verb %s", step.Verb()).Try("Use query, expect or exec.")
	}
	return nil
}
