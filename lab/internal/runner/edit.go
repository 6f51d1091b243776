package runner

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// Edit makes a change in the services' folders, and restarts nothing.
func Edit(ctx context.Context, host *stack.Host, lab *stack.Lab, change *Change) error {
	added, err := change.jars(lab.Spec)
	if err != nil {
		return err
	}
	jars, err := host.Jars(ctx, added)
	if err != nil {
		return err
	}
	for _, service := range change.Services {
		if err := editService(lab, service, change, jars); err != nil {
			return fmt.Errorf("%s: %w", service, err)
		}
	}
	return nil
}

// editService goes through workdir, which follows no link out of the lab's folder.
func editService(lab *stack.Lab, service string, change *Change, jars []string) error {
	folder := workdir.Dir(lab.Dir)
	for _, pattern := range change.Remove {
		if err := removeMatches(folder, service, pattern); err != nil {
			return err
		}
	}
	var files []workdir.File
	for _, jar := range jars {
		files = append(files, workdir.File{Name: path.Join(service, "lib", filepath.Base(jar)), Source: jar})
	}
	for name, text := range change.Write {
		files = append(files, workdir.File{Name: path.Join(service, name), Content: []byte(text)})
	}
	for _, file := range files {
		if err := folder.Put(file); err != nil {
			return err
		}
	}
	if change.Replace != nil {
		if err := replaceText(folder, service, change.Replace); err != nil {
			return err
		}
	}
	if len(change.Config) == 0 {
		return nil
	}
	return lab.Files.Configure(service, change.Config)
}

func removeMatches(folder workdir.Dir, service, pattern string) error {
	matches, err := fs.Glob(os.DirFS(folder.Path(service)), pattern)
	if err != nil || len(matches) == 0 {
		return problem.Failure("no file matches %s", pattern).
			Try("A pattern starts in the service's folder, as in lib/kafka-clients-*.jar.")
	}
	for _, match := range matches {
		if err := folder.Remove(path.Join(service, match)); err != nil {
			return err
		}
	}
	return nil
}

func replaceText(folder workdir.Dir, service string, replace *Replace) error {
	name := path.Join(service, replace.File)
	content, err := folder.Read(name)
	if err != nil {
		return err
	}
	if !bytes.Contains(content, []byte(replace.Old)) {
		return problem.Failure("%s does not contain %q", replace.File, replace.Old)
	}
	content = bytes.ReplaceAll(content, []byte(replace.Old), []byte(replace.New))
	return folder.Put(workdir.File{Name: name, Content: content})
}
