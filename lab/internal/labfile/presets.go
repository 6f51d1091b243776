package labfile

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
	"flinklab/templates"
)

const defaultPreset = "kerberos"

// Presets lists the presets. A preset's title is the comment on its first line.
func Presets() []Listing {
	var presets []Listing
	for _, id := range PresetNames() {
		text, _ := fs.ReadFile(templates.FS, presetFile(id)) // embedded, and just listed
		comment, _, _ := strings.Cut(string(text), "\n")
		presets = append(presets, Listing{ID: id, Title: strings.Trim(comment, "# \r")})
	}
	return presets
}

func presetFile(name string) string { return "presets/" + name + ".yaml" }

// PresetNames lists the names of the presets.
func PresetNames() []string { return presetsIn(templates.FS) }

func presetsIn(files fs.FS) []string {
	names, _ := fs.Glob(files, presetFile("*")) // fails only for a malformed pattern
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}

// applyPreset fills in, from the lab's preset, all that the lab leaves open.
func (d checker) applyPreset(lab *spec.Lab, files fs.FS) {
	security := &lab.Security
	if lab.Preset == "" && security.Protocol == "" && security.Mechanism == "" {
		lab.Preset = defaultPreset
	}
	preset := spec.Lab{}
	if lab.Preset != "" {
		var err error
		lab.Preset, preset, err = loadPreset(lab.Preset, files)
		d.Report(&lab.Preset, err)
	}
	security.Protocol = cmp.Or(security.Protocol, preset.Security.Protocol, "SASL_PLAINTEXT")
	if security.SASL() {
		security.Mechanism = cmp.Or(security.Mechanism, preset.Security.Mechanism, "GSSAPI")
	}
	// The mechanism is settled: without SASL the lab must not get the preset's.
	preset.Preset, preset.Security.Mechanism = "", ""
	d.FillFrom(lab, &preset)
}

// loadPreset returns a preset's name as it is spelt, and its lab file. That may have a preset of its own.
func loadPreset(name string, files fs.FS) (string, spec.Lab, error) {
	var preset spec.Lab
	name, err := yamldoc.Choose("preset", name, presetsIn(files))
	if err != nil {
		return "", preset, err
	}
	document, err := yamldoc.DecodeFS(files, presetFile(name), &preset)
	if err != nil {
		return "", preset, err
	}
	d := checker{document}
	if preset.Preset != "" {
		d.applyPreset(&preset, files)
	}
	d.resolveServices(&preset) // its files are beside the preset, not beside the user's lab file
	return name, preset, document.Err()
}
