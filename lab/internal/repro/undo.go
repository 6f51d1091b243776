package repro

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// UndoFolder is in the lab's folder. It holds what a break did to files, so that another process can undo it.
// stack's Files.Revert cannot do that: it would also undo the recipe's Prepare, and the user's own edits.
const UndoFolder = ".undo"

const (
	// originals holds the files that were changed or removed, as they were.
	originals = UndoFolder + "/originals"
	// additions holds an empty file for each that was added.
	additions = UndoFolder + "/additions"
	// jarLinks holds a hard link to every jar while a break is made, since any may be removed.
	jarLinks = UndoFolder + "/jars"
)

// recordChanges runs work, and saves what is needed to undo its changes to the services' folders.
func recordChanges(root *os.Root, services []string, work func() error) (err error) {
	before, err := takeSnapshot(root, services)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.RemoveAll(jarLinks)) }()
	for name := range before {
		if isJar(name) && path.Base(path.Dir(name)) == "lib" {
			link := func(to string) error { return root.Link(name, to) }
			if err := createWithFolder(root, path.Join(jarLinks, name), link); err != nil {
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
		failure = errors.Join(failure, saveOriginal(root, name, before))
	}
	return failure
}

func saveOriginal(root *os.Root, name string, before snapshot) error {
	for _, folder := range []string{originals, additions} {
		if _, err := root.Stat(path.Join(folder, name)); err == nil {
			return nil // an earlier part of the break changed it first
		}
	}
	old, existed := before[name]
	if !existed {
		writeEmpty := func(to string) error { return root.WriteFile(to, nil, 0o600) }
		return createWithFolder(root, path.Join(additions, name), writeEmpty)
	}
	return createWithFolder(root, path.Join(originals, name), func(to string) error {
		if old.modified.IsZero() {
			return root.WriteFile(to, old.content, old.mode)
		}
		return root.Rename(path.Join(jarLinks, name), to)
	})
}

// createWithFolder makes the folder of a file, and then the file.
func createWithFolder(root *os.Root, name string, create func(name string) error) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return create(name)
}

// undo puts back the files that recordChanges saved, and returns the services that they belong to.
func undo(root *os.Root) (services []string, err error) {
	saved, err := takeSnapshot(root, []string{additions, originals})
	if err != nil {
		return nil, err
	}
	for source := range saved {
		name, added := strings.CutPrefix(source, additions+"/")
		if added {
			err = root.Remove(name)
		} else {
			name = strings.TrimPrefix(source, originals+"/")
			err = createWithFolder(root, name, func(to string) error { return root.Rename(source, to) })
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		service, _, _ := strings.Cut(name, "/")
		services = append(services, service)
	}
	slices.Sort(services)
	return slices.Compact(services), root.RemoveAll(UndoFolder)
}
