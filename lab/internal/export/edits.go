package export

import (
	"context"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// maxText is the largest edited file that is written into the scenario.
const maxText = 64 << 10

// changes returns a step for each distinct set of edits to the services' folders.
func (e *exporter) changes(ctx context.Context) (steps []runner.Step, err error) {
	var edits []workdir.Edit
	for _, edit := range e.edits {
		service, _, _ := strings.Cut(edit.Name, "/")
		switch {
		case edit.Name == initFile: // its statements are a part of the history
		case slices.Contains(e.lab.Services(), service) && e.lab.Model.Services.Servers().Find(service) == nil:
			edits = append(edits, edit)
		default:
			e.leaveOut("The %s file %s.", edit.Change, edit.Name)
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	unedited, err := e.lab.Files.Unedited(ctx)
	if err != nil {
		return nil, err
	}
	byService := map[string]*runner.Change{}
	for _, edit := range edits {
		service, _, _ := strings.Cut(edit.Name, "/")
		if byService[service] == nil {
			byService[service] = &runner.Change{}
		}
		if !e.replay(byService[service], edit, unedited[edit.Name]) {
			e.leaveOut("The %s file %s.", edit.Change, edit.Name)
		}
	}
	for _, service := range e.lab.Services() {
		steps = addChange(steps, service, byService[service])
	}
	return steps, nil
}

func addChange(steps []runner.Step, service string, change *runner.Change) []runner.Step {
	if change == nil || reflect.ValueOf(*change).IsZero() {
		return steps
	}
	for _, step := range steps {
		other := *step.Change
		other.Services = nil
		if reflect.DeepEqual(other, *change) {
			step.Change.Services = append(step.Change.Services, service)
			return steps
		}
	}
	change.Services = []string{service}
	return append(steps, runner.Step{Change: change})
}

// replay adds an edit to its service's change, and reports whether it could.
func (e *exporter) replay(change *runner.Change, edit workdir.Edit, unedited string) bool {
	service, name, _ := strings.Cut(edit.Name, "/")
	if edit.Change == workdir.Deleted {
		change.Remove = append(change.Remove, name)
		return true
	}
	folder := workdir.Dir(e.lab.Dir)
	if info, err := os.Lstat(folder.Path(edit.Name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxJar {
		return false
	}
	content, err := folder.Read(edit.Name)
	if err != nil {
		return false
	}
	if isJar, _ := path.Match("lib/*.jar", name); isJar {
		change.Add = append(change.Add, e.addJar(path.Base(name), content))
		return true
	}
	text := string(content)
	if edit.Name == e.lab.Files.Config(service) && service != spec.ZooKeeper {
		if options, flat := changedOptions(name, unedited, text); flat {
			e.configure(change, options)
			return true
		}
	}
	if !isSettings(name, text) {
		return false
	}
	if change.Write == nil {
		change.Write = map[string]string{}
	}
	change.Write[name] = e.hider.Config(name, text)
	return true
}

func (e *exporter) configure(change *runner.Change, options map[string]*string) {
	for key, value := range options {
		if value != nil {
			*value = e.hider.Option(key, *value)
		}
	}
	if len(options) > 0 {
		change.Config = options
	}
}

// settingsExtensions are those of the files that are made of options.
var settingsExtensions = []string{".properties", ".yaml", ".conf"}

// isSettings reports whether a file is one in which sqltext can find the secrets.
func isSettings(name, text string) bool {
	return slices.Contains(settingsExtensions, path.Ext(name)) && !strings.HasPrefix(name, "secrets/") &&
		len(text) <= maxText && utf8.ValidString(text) && !strings.Contains(text, "PRIVATE KEY")
}

// changedOptions compares two versions of a configuration; nil is a deleted
// option. Flat is false if the edited one is more than a line for each option.
func changedOptions(name, unedited, edited string) (changes map[string]*string, flat bool) {
	before, _ := optionfile.Parse(name, unedited)
	after, flat := optionfile.Parse(name, edited)
	changes = map[string]*string{}
	for key, value := range after {
		if old, had := before[key]; !had || old != value {
			changes[key] = &value
		}
	}
	for key := range before {
		if _, has := after[key]; !has {
			changes[key] = nil
		}
	}
	return changes, flat
}
