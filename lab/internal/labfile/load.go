// Package labfile loads lab files and presets, fills in their defaults, and refuses what cannot work.
package labfile

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
)

// The names of the files that a folder stands for.
const (
	LabFile      = "lab.yaml"
	ScenarioFile = "scenario.yaml"
)

// Overrides are the command line's changes to a lab. A zero value changes nothing.
type Overrides struct {
	// Preset replaces the protocol and the mechanism, even ones that the file sets.
	Preset       string
	Flink        string
	Kafka        string
	Brokers      int
	Taskmanagers int
}

// Load returns a preset, a lab file or a folder's lab.yaml as Resolve does,
// and the name that such a lab has by default.
func Load(presetOrFile string, overrides Overrides) (lab spec.Lab, defaultName string, err error) {
	preset, unknown := yamldoc.Choose("preset", presetOrFile, PresetNames())
	if unknown == nil {
		lab, err = Resolve(spec.Lab{Preset: preset}, overrides)
		return lab, preset, err
	}
	file, err := FileOf(presetOrFile, LabFile, unknown)
	if err != nil {
		return spec.Lab{}, "", err
	}
	// A lab file is the user's own, so it may name a jar anywhere.
	d, err := yamldoc.DecodeIn(file, userfile.Trusted(filepath.Dir(file)), &lab)
	if err != nil {
		return spec.Lab{}, "", err
	}
	ResolveIn(d, &lab, overrides)
	return lab, NameOf(file, LabFile), d.Err()
}

// Resolve applies the overrides, the preset and the defaults to a copy of lab, makes its
// versions exact, and refuses what cannot work. Resolving the result changes nothing.
func Resolve(lab spec.Lab, overrides Overrides) (spec.Lab, error) {
	lab = lab.Clone()
	d := yamldoc.New("", userfile.Trusted("."))
	ResolveIn(d, &lab, overrides)
	return lab, d.Err()
}

// FileOf returns the file that a command's argument stands for: itself, or the usual one in that
// folder. A bare word that names nothing on disk was meant as a shipped name, and gets unknown.
func FileOf(argument, usual string, unknown error) (string, error) {
	info, err := os.Stat(argument)
	switch {
	case err != nil && !strings.ContainsAny(argument, `./\`):
		return "", unknown
	case err != nil:
		return "", userfile.Unreadable(argument, err)
	case !info.IsDir():
		return argument, nil
	}
	if file, ok := UsualFile(argument, usual); ok {
		return file, nil
	}
	return "", problem.Input("the folder %s holds no %s", argument, usual).
		Try("Name the file itself, or write one with `lab init`.")
}

// UsualFile returns the file in dir that has the usual name, ending in .yaml or .yml.
func UsualFile(dir, usual string) (file string, ok bool) {
	for _, name := range []string{usual, stem(usual) + ".yml"} {
		file = filepath.Join(dir, name)
		if _, err := os.Stat(file); err == nil {
			return file, true
		}
	}
	return "", false
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// NameOf names a lab after its file, or after the folder if the file has the usual name.
func NameOf(file, usual string) string {
	name := stem(file)
	if absolute, err := filepath.Abs(file); err == nil && strings.EqualFold(name, stem(usual)) {
		name = filepath.Base(filepath.Dir(absolute))
	}
	return slug(name)
}

// slug makes text fit for a lab's name. Where that drops letters, a checksum keeps two names apart.
// It differs from workdir.NameFrom, and must: both have named folders that users still have.
func slug(text string) string {
	const most = 30
	name := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(text), "-"), "-")
	isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	if name != "" && len(name) <= most && isASCII {
		return name
	}
	if name == "" {
		name = "lab"
	}
	name = strings.TrimRight(name[:min(len(name), most-7)], "-")
	return fmt.Sprintf("%s-%06x", name, crc32.ChecksumIEEE([]byte(text))>>8)
}
