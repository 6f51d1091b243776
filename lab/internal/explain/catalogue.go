// Package explain finds the causes of known errors in a log. It knows the
// catalogue's signs, and nothing of labs.
package explain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
)

const (
	entryFile    = "entry.yaml"
	symptomsFile = "symptoms.yaml"
)

// Entry is one documented error: its message, its cause, the fix, and how to recognise it.
type Entry struct {
	// ID is the name of the entry's folder.
	ID    string `yaml:"-"`
	Title string `yaml:"title"`
	// Error is the message, word for word as a lab logs it.
	Error string `yaml:"error"`
	Cause string `yaml:"cause"`
	Fix   string `yaml:"fix"`
	// Check says how to confirm this cause when the log does not prove it.
	Check string `yaml:"check"`
	Signs []Sign `yaml:"signs"`
	// Shares names the symptoms that this cause has in common with others.
	Shares []string `yaml:"shares"`
	// Hides names the entries that are only consequences of this one. They are not reported if this one is proven.
	Hides []string `yaml:"hides"`
}

// Symptom is a message that several causes have in common.
type Symptom struct {
	Signs []Sign `yaml:"signs"`
	// Otherwise names the causes that the catalogue has no entry for.
	Otherwise string `yaml:"otherwise"`
}

// Catalogue is a set of entries, ready to be matched against logs.
type Catalogue struct {
	// Entries are sorted by ID.
	Entries  []*Entry
	symptoms map[string]*Symptom
	signs    []*Sign
	index    *index
}

// Load reads a catalogue: a folder with an entry.yaml for each error, and symptoms.yaml beside them.
func Load(files fs.FS) (*Catalogue, error) {
	c := &Catalogue{index: newIndex()}
	if err := decode(files, symptomsFile, &c.symptoms); err != nil {
		return nil, err
	}
	for name, symptom := range c.symptoms {
		if err := c.addSigns(symptom.Signs); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", symptomsFile, name, err)
		}
	}
	names, err := fs.Glob(files, "*/"+entryFile)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		entry := &Entry{ID: path.Dir(name)}
		if err := decode(files, name, entry); err != nil {
			return nil, err
		}
		c.Entries = append(c.Entries, entry)
	}
	for _, entry := range c.Entries {
		if err := errors.Join(c.addSigns(entry.Signs), c.validate(entry)); err != nil {
			return nil, fmt.Errorf("%s/%s: %w", entry.ID, entryFile, err)
		}
	}
	return c, nil
}

// Find returns the entry with that ID.
func (c *Catalogue) Find(id string) (*Entry, error) {
	ids := make([]string, len(c.Entries))
	for i, entry := range c.Entries {
		if entry.ID == id {
			return entry, nil
		}
		ids[i] = entry.ID
	}
	next := cmp.Or(problem.Suggest(id, ids), "See `lab list errors`.")
	return nil, problem.Input("unknown error %q", id).Try("%s", next)
}

func decode(files fs.FS, name string, into any) error {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (c *Catalogue) addSigns(signs []Sign) error {
	for i := range signs {
		if err := signs[i].compile(c.index); err != nil {
			return err
		}
		c.signs = append(c.signs, &signs[i])
	}
	return nil
}

func (c *Catalogue) validate(entry *Entry) error {
	if slices.Contains([]string{entry.Title, entry.Error, entry.Cause, entry.Fix}, "") {
		return errors.New("title, error, cause and fix are required")
	}
	isSymptom := func(s Sign) bool { return s.Means == symptom }
	hasSymptom := len(entry.Shares) > 0 || slices.ContainsFunc(entry.Signs, isSymptom)
	if hasSymptom && entry.Check == "" {
		return errors.New("an entry with a symptom needs a check that tells it from other causes")
	}
	if len(entry.Signs)+len(entry.Shares) == 0 {
		return errors.New("there is no sign to recognise it by")
	}
	for _, name := range entry.Shares {
		if c.symptoms[name] == nil {
			return fmt.Errorf("%s has no symptom %q", symptomsFile, name)
		}
	}
	for _, id := range entry.Hides {
		if _, err := c.Find(id); err != nil {
			return err
		}
	}
	return nil
}
