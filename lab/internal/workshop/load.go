package workshop

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/workdir"
	"flinklab/lab/internal/yamldoc"
	"flinklab/scenarios"
)

const (
	shippedFolder = "workshops"
	workshopFile  = "workshop.yaml"
)

// Shipped lists the workshops that ship with lab.
func Shipped() ([]labfile.Listing, error) {
	listings := []labfile.Listing{}
	for _, id := range ShippedNames() {
		w, err := Load(id)
		if err != nil {
			return nil, err
		}
		listings = append(listings, labfile.Listing{ID: id, Title: w.Title})
	}
	return listings, nil
}

// ShippedNames returns the IDs of the shipped workshops.
func ShippedNames() []string {
	// Glob fails only for a malformed pattern.
	names, _ := fs.Glob(scenarios.FS, path.Join(shippedFolder, "*", workshopFile))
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
	labfile.ResolveIn(document, &w.Lab, labfile.Overrides{})
	w.readIntroduction(document)
	if len(w.Lessons) == 0 {
		document.Report(&w.Lessons, problem.Input("the workshop has no lessons"))
	}
	lab, taken := &w.Lab, map[string]bool{}
	for i := range w.Lessons {
		lesson := &w.Lessons[i]
		if taken[lesson.ID()] {
			document.Report(&lesson.Folder, problem.Input("an earlier lesson has the folder %s", lesson.ID()).
				Try("Give each lesson its own."))
		}
		lesson.Number, taken[lesson.ID()] = i+1, lesson.ID() != ""
		lesson.readFolder(document)
		lab = lesson.resolve(document, lab)
	}
	if err := document.Err(); err != nil {
		return nil, err
	}
	w.Reads = document.Reads()
	return w, nil
}

func (w *Workshop) decode(nameOrPath string) (*yamldoc.Document, error) {
	if id := strings.ToLower(nameOrPath); slices.Contains(ShippedNames(), id) {
		w.ID, w.Source = id, id
		return yamldoc.DecodeFS(scenarios.FS, path.Join(shippedFolder, id, workshopFile), w)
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
	return yamldoc.DecodeFile(file, nil, w)
}
