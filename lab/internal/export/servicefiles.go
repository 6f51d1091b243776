package export

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

const (
	maxServiceFile = 2 << 20
	// maxHiddenValues is the most placeholders in one file. Nobody would set more variables than that by hand.
	maxHiddenValues = 20
)

var (
	errUnknownFormat = errors.New("lab cannot find the secrets in a file of this kind")
	errTooLarge      = fmt.Errorf("it is larger than %d MiB", maxServiceFile>>20)
)

// serviceFile is a file that the lab file gives to a service.
type serviceFile struct {
	service string
	// target is its path in the container, and reference is where it came from, for spec.ReadFile.
	target, reference string
	// inLab names the copy in the lab's folder, which is the one that the container sees.
	inLab string
}

func mountedFile(service *model.Service, target, reference string) serviceFile {
	file := serviceFile{service: service.Name, target: target, reference: reference}
	for _, mount := range service.Container.Mounts {
		if mount.Target == target {
			file.inLab = mount.Source
		}
	}
	return file
}

// copyServiceFile adds a file to the export under name, and returns what the scenario calls it.
// The scenario also names a file that is left out, so that a replay asks for it and does not run without it.
func (e *exporter) copyServiceFile(file serviceFile, name string) string {
	original, executable, readErr := spec.ReadFile(file.reference)
	content, err := e.currentContent(file, original, readErr)
	isPublic := strings.HasPrefix(file.reference, spec.ShippedPrefix) && bytes.Equal(content, original)
	switch {
	case err != nil:
	case isPublic && executable:
		return file.reference // a copy would not be executable
	case !isPublic:
		content, err = hideInFile(e.hider, file.target, content)
	}
	if err != nil {
		e.leaveOut("The file %s of %s (%v). To replay, copy it to %s.", file.target, file.service, err, name)
	} else {
		e.files[name] = content
	}
	return "./" + name
}

// currentContent prefers the copy in the lab's folder, because the user may have edited that copy or the original.
// An edit that it takes is removed from e.edits, and the others are reported later.
func (e *exporter) currentContent(file serviceFile, original []byte, readErr error) ([]byte, error) {
	info, err := os.Lstat(e.lab.Model.Dir.Path(file.inLab))
	switch {
	case len(sqltext.Placeholders(string(original))) > 0:
		return original, nil // the lab's copy has the secret values filled in
	case err != nil || !info.Mode().IsRegular():
		if readErr != nil {
			return nil, fs.ErrNotExist // readErr would name a path of this machine
		}
		return original, nil
	case info.Size() > maxServiceFile:
		return nil, errTooLarge
	}
	e.edits = slices.DeleteFunc(e.edits, func(edit workdir.Edit) bool { return edit.Name == file.inLab })
	return e.lab.Model.Dir.Read(file.inLab)
}

// hideInFile replaces the secrets in a service's file with placeholders, or says why it cannot.
func hideInFile(hider sqltext.Hider, name string, content []byte) (_ []byte, err error) {
	text := string(content)
	switch extension := strings.ToLower(path.Ext(name)); {
	case len(content) > maxServiceFile:
		return nil, errTooLarge
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return nil, errors.New("it is not text")
	case strings.Contains(text, "PRIVATE KEY"):
		return nil, errors.New("it holds a private key")
	case extension == ".sql":
		text, err = hider.DatabaseSQL(text)
	case extension == ".yml":
		text = hideInSettings(hider, name+".yaml", text)
	case slices.Contains(settingsExtensions, extension):
		text = hideInSettings(hider, name, text)
	default:
		err = errUnknownFormat
	}
	if err != nil {
		return nil, err
	}
	hidden := slices.Compact(slices.Sorted(slices.Values(sqltext.Placeholders(text))))
	if len(hidden) > maxHiddenValues {
		return nil, fmt.Errorf("%d of its values may be secrets", len(hidden))
	}
	return []byte(text), nil
}

func hideInSettings(hider sqltext.Hider, name, text string) string {
	hidden := hider.Config(name, text)
	hider.Secrets.Learn(sqltext.ValuesInConfig(name, text)...) // the service may have logged them
	return hidden
}
