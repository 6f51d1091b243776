package repro

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// What a break did to files is kept in the lab's folder, so that another process can mend it.
const (
	undoFolder = ".undo"
	// originals holds the files that were changed or removed, as they were.
	originals = undoFolder + "/originals"
	// additions holds an empty file for each that was added.
	additions = undoFolder + "/additions"
	// spareJars holds a hard link to every jar while a break is made, since any may be removed.
	spareJars = undoFolder + "/jars"
)

// remember runs work, and keeps what it takes to undo its changes to the services' folders.
func remember(root *os.Root, services []string, work func() error) (err error) {
	before, err := takeSnapshot(root, services)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.RemoveAll(spareJars)) }()
	for name := range before {
		if isJar(name) && path.Base(path.Dir(name)) == "lib" {
			if err := place(root, path.Join(spareJars, name), func(to string) error { return root.Link(name, to) }); err != nil {
				return err
			}
		}
	}
	failure := work()
	after, err := takeSnapshot(root, services)
	if err != nil {
		return errors.Join(failure, err)
	}
	for _, name := range before.changed(after) {
		failure = errors.Join(failure, keepOriginal(root, name, before))
	}
	return failure
}

func keepOriginal(root *os.Root, name string, before snapshot) error {
	for _, folder := range []string{originals, additions} {
		if _, err := root.Stat(path.Join(folder, name)); err == nil {
			return nil // an earlier part of the break changed it first
		}
	}
	old, existed := before[name]
	switch {
	case !existed:
		return place(root, path.Join(additions, name), func(to string) error { return root.WriteFile(to, nil, 0o600) })
	case old.modified.IsZero():
		return place(root, path.Join(originals, name), func(to string) error { return root.WriteFile(to, old.content, old.mode) })
	}
	return place(root, path.Join(originals, name), func(to string) error { return root.Rename(path.Join(spareJars, name), to) })
}

// place makes the folder of a file, and then the file.
func place(root *os.Root, name string, create func(name string) error) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return create(name)
}

// undo puts back the files that remember kept, and returns the services that they belong to.
func undo(root *os.Root) (services []string, err error) {
	kept, err := takeSnapshot(root, []string{additions, originals})
	if err != nil {
		return nil, err
	}
	for source := range kept {
		name, added := strings.CutPrefix(source, additions+"/")
		if added {
			err = root.Remove(name)
		} else {
			name = strings.TrimPrefix(source, originals+"/")
			err = place(root, name, func(to string) error { return root.Rename(source, to) })
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		service, _, _ := strings.Cut(name, "/")
		services = append(services, service)
	}
	slices.Sort(services)
	return slices.Compact(services), root.RemoveAll(undoFolder)
}
