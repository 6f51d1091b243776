package spec

import (
	"io/fs"
	"path"
	"strings"

	"flinklab/templates"
)

const defaultPreset = "kerberos"

// Presets lists the presets. A preset's title is the comment on its first line.
func Presets() []Listing {
	var presets []Listing
	for _, id := range presetNames() {
		text, _ := fs.ReadFile(templates.FS, presetFile(id)) // embedded, and just listed
		comment, _, _ := strings.Cut(string(text), "\n")
		presets = append(presets, Listing{ID: id, Title: strings.Trim(comment, "# \r")})
	}
	return presets
}

func presetNames() []string {
	names, _ := fs.Glob(templates.FS, presetFile("*")) // fails only for a malformed pattern
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}

func presetFile(name string) string { return "presets/" + name + ".yaml" }

// findPreset returns a preset's name as it is spelt, and the security mode that it stands for.
func findPreset(name string) (string, Security, error) {
	name, err := choose("preset", name, presetNames())
	if err != nil {
		return "", Security{}, err
	}
	var preset Lab
	d, err := DecodeFS(templates.FS, presetFile(name), &preset)
	if err != nil {
		return "", Security{}, err
	}
	return name, preset.Security, d.Err()
}
