package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/problem"
)

// manifest holds the fingerprint of each file as lab last wrote it.
type manifest map[string]string

const (
	manifestRecord = "files"
	// pendingRecord lists the files that Apply is writing, and remains only if Apply was interrupted.
	pendingRecord = "pending"
)

func (d Dir) manifest() (manifest, error) {
	written, pending := manifest{}, manifest{}
	for record, into := range map[string]*manifest{manifestRecord: &written, pendingRecord: &pending} {
		if err := d.Load(record, into); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	for name, fingerprint := range pending {
		if exists, same := d.compare(name, fingerprint); same {
			written[name] = fingerprint
		} else if !exists {
			delete(written, name)
		}
	}
	return written, nil
}

// Plan holds the changes that bring a folder up to date.
type Plan struct {
	dir      Dir
	write    []File
	remove   []string
	manifest manifest
	// spares is what a new lab will record as its sparesRecord.
	spares map[string]string
}

// Plan compares the wanted files with what lab wrote before and with what is
// there now. It changes nothing, and fails if a file that the user edited or
// made would have to be rewritten.
func (d Dir) Plan(wanted []File) (*Plan, error) {
	written, err := d.manifest()
	if err != nil {
		return nil, err
	}
	plan := &Plan{dir: d, manifest: manifest{}, spares: map[string]string{}}
	var conflicts []string
	for _, file := range wanted {
		want, err := file.fingerprint()
		if err != nil {
			return nil, err
		}
		plan.manifest[file.Name] = want
		switch d.decide(file, want, written[file.Name]) {
		case rewrite:
			plan.write = append(plan.write, file)
			if len(written) == 0 && file.isCopy() {
				plan.spares[file.Name] = digest(fmt.Appendln(nil, file.Name, file.Source, want))
			}
		case conflict:
			conflicts = append(conflicts, file.Name)
		case leave:
		}
	}
	if len(conflicts) > 0 {
		const message = "these settings would overwrite your own version of %s in %s"
		return nil, problem.Input(message, strings.Join(conflicts, ", "), d).
			Try("Nothing was changed. Move your version away and run the command again, or use another --name.")
	}
	for name, fingerprint := range written {
		if _, stillWanted := plan.manifest[name]; !stillWanted {
			if _, untouched := d.compare(name, fingerprint); untouched {
				plan.remove = append(plan.remove, name)
			}
		}
	}
	return plan, nil
}

type decision int

const (
	leave decision = iota
	rewrite
	conflict
)

func (d Dir) decide(file File, want, written string) decision {
	exists, current := d.compare(file.Name, want)
	switch {
	case current:
		return leave
	case file.Ownership == Generated:
		return rewrite
	case !exists && file.Ownership == Removable && written == want && d.hasTopFolderOf(file.Name):
		return leave
	case !exists:
		return rewrite
	case written == want || file.Ownership == Starter:
		return leave
	}
	if _, untouched := d.compare(file.Name, written); untouched {
		return rewrite
	}
	return conflict
}

// hasTopFolderOf reports whether the service folder of a file exists. A deleted jar is an edit to keep,
// but a deleted service folder asks for all its files to be written again.
func (d Dir) hasTopFolderOf(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	_, err := os.Stat(d.Path(top))
	return err == nil
}

// Changes returns the names of the files that the plan writes or removes.
func (p *Plan) Changes() []string {
	names := slices.Clone(p.remove)
	for _, file := range p.write {
		names = append(names, file.Name)
	}
	return names
}

// Apply carries the plan out. If it is interrupted, the next plan does the rest.
func (p *Plan) Apply() error {
	if err := p.recordPending(); err != nil {
		return err
	}
	for _, name := range p.remove {
		if err := p.dir.Remove(name); err != nil {
			return err
		}
	}
	var copies []File
	for _, file := range p.write {
		if file.isCopy() {
			copies = append(copies, file)
		} else if err := p.dir.Put(file); err != nil {
			return err
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, file := range copies {
		group.Go(func() error { return p.dir.Put(file) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if len(p.spares) > 0 {
		if err := p.dir.Save(sparesRecord, p.spares); err != nil {
			return err
		}
	}
	if err := p.dir.Save(manifestRecord, p.manifest); err != nil {
		return err
	}
	return p.dir.Remove(recordName(pendingRecord))
}

// recordPending saves the list of files that are about to be written. If Apply is interrupted, the next plan
// needs that list. Without it, a new file would look like the user's edit, and a file that was not yet
// written would look as if the user had deleted it.
func (p *Plan) recordPending() error {
	written, err := p.dir.manifest()
	if err != nil || len(p.write) == 0 {
		return err
	}
	pending := maps.Clone(p.manifest)
	maps.DeleteFunc(pending, func(name, fingerprint string) bool { return written[name] == fingerprint })
	for _, file := range p.write {
		pending[file.Name] = p.manifest[file.Name]
	}
	// An interrupted Apply may have left a pending list. Record the files that it wrote before replacing that list.
	if err := p.dir.Save(manifestRecord, written); err != nil {
		return err
	}
	return p.dir.Save(pendingRecord, pending)
}

func (m manifest) names() []string { return slices.Sorted(maps.Keys(m)) }
