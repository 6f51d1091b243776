package stack

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

// Files reads and edits a lab's folder as its user would.
type Files struct{ lab *Lab }

// Config names a service's configuration, relative to the lab's folder. It is empty if the service has none.
func (f Files) Config(service string) string {
	if declared := f.lab.Model.Services.Find(service); declared != nil {
		return declared.ConfigFile
	}
	return ""
}

// Configure edits a service's configuration; nil removes an option. It takes effect when the service next starts.
func (f Files) Configure(service string, changes map[string]*string) error {
	name := f.Config(service)
	if name == "" {
		return problem.Input("%s has no configuration of keys and values", service).
			Try("Name a Flink service or a broker.")
	}
	config, err := f.lab.folder.Read(name)
	if err == nil {
		config, err = optionfile.Change(name, config, changes)
	}
	if err != nil {
		return err
	}
	return f.lab.folder.Put(workdir.File{Name: name, Content: config})
}

// Edits lists how the lab's folder differs from what lab wrote.
func (f Files) Edits() ([]workdir.Edit, error) { return f.lab.folder.Edits(services.Outputs()...) }

// Unedited returns the text of each file that lab generates for the lab's folder, by name.
func (f Files) Unedited(ctx context.Context) (map[string]string, error) {
	fetched, err := fetchPackages(ctx, f.lab.host, f.lab.Spec, false)
	if err != nil {
		return nil, err
	}
	f.lab.Model.Sources = fetched.Sources
	wanted, err := render.Files(f.lab.Model)
	texts := map[string]string{}
	for _, file := range wanted.Files {
		texts[file.Name] = string(file.Content)
	}
	return texts, err
}

// InitSQL returns the statements of init.sql, or none if it cannot be read.
func (f Files) InitSQL() (texts []string) {
	statements, _ := f.initStatements()
	for _, statement := range statements {
		texts = append(texts, statement.Text)
	}
	return texts
}

func (f Files) initStatements() ([]sqltext.Statement, error) {
	path := f.lab.folder.Path(model.InitFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadScript(path, file)
}
