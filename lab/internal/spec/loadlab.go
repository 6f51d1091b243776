package spec

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"flinklab/lab/internal/problem"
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

// LoadLab returns a preset, a lab file or a folder's lab.yaml as Resolve does,
// and the name that such a lab has by default.
func LoadLab(presetOrFile string, overrides Overrides) (lab Lab, defaultName string, err error) {
	preset, unknown := choose("preset", presetOrFile, presetNames())
	if unknown == nil {
		lab, err = Resolve(Lab{Preset: preset}, overrides)
		return lab, preset, err
	}
	file, err := fileOf(presetOrFile, LabFile, unknown)
	if err != nil {
		return Lab{}, "", err
	}
	// A lab file is the user's own, so it may name a jar anywhere.
	d, err := decodeDisk(file, diskFolder{dir: filepath.Dir(file)}, &lab)
	if err != nil {
		return Lab{}, "", err
	}
	d.ResolveLab(&lab, overrides)
	return lab, nameOf(file, LabFile), d.Err()
}

// Resolve applies the overrides, the preset and the defaults to a copy of lab, makes its
// versions exact, and refuses what cannot work. Resolving the result changes nothing.
func Resolve(lab Lab, overrides Overrides) (Lab, error) {
	lab = lab.clone()
	d := newDocument("", diskFolder{dir: "."})
	d.ResolveLab(&lab, overrides)
	return lab, d.Err()
}

// fileOf returns the file that a command's argument stands for: itself, or the usual one in that
// folder. A bare word that names nothing on disk was meant as a shipped name, and gets unknown.
func fileOf(argument, usual string, unknown error) (string, error) {
	info, err := os.Stat(argument)
	switch {
	case err != nil && !strings.ContainsAny(argument, `./\`):
		return "", unknown
	case err != nil:
		return "", unreadable(argument, err)
	case !info.IsDir():
		return argument, nil
	}
	if file, ok := usualFile(argument, usual); ok {
		return file, nil
	}
	return "", problem.Input("the folder %s holds no %s", argument, usual).Try("Name the file itself, or write one with `lab init`.")
}

func usualFile(dir, usual string) (file string, ok bool) {
	for _, name := range []string{usual, stem(usual) + ".yml"} {
		file = filepath.Join(dir, name)
		if _, err := os.Stat(file); err == nil {
			return file, true
		}
	}
	return "", false
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// nameOf names a lab after its file, or after the folder if the file has the usual name.
func nameOf(file, usual string) string {
	name := stem(file)
	if absolute, err := filepath.Abs(file); err == nil && strings.EqualFold(name, stem(usual)) {
		name = filepath.Base(filepath.Dir(absolute))
	}
	return slug(name)
}

// slug makes text fit for a lab's name. Where that drops letters, a checksum keeps two names apart.
func slug(text string) string {
	const most = 30
	name := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(text), "-"), "-")
	if name != "" && len(name) <= most && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return name
	}
	if name == "" {
		name = "lab"
	}
	return fmt.Sprintf("%s-%06x", strings.TrimRight(name[:min(len(name), most-7)], "-"), crc32.ChecksumIEEE([]byte(text))>>8)
}
