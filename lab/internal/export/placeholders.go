package export

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/sqltext"
)

// tagged matches the name of a placeholder from sqltext.Hider: its option's name, and its value's tag.
var tagged = regexp.MustCompile(`(` + sqltext.SecretPrefix + `[A-Z0-9_]+?)(__[0-9A-F]{12})\b`)

func tagOf(placeholder string) string { return tagged.FindStringSubmatch(placeholder)[2] }

// namePlaceholders gives each hidden value one short name in all the files, and lists in the
// scenario the names that a replay needs. It returns those.
func namePlaceholders(files map[string][]byte) (needed []string) {
	replayedFiles := []string{labfile.ScenarioFile, statementsFile}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(file, servicesFolder) {
			replayedFiles = append(replayedFiles, file)
		}
	}
	replayed := func() string {
		var text strings.Builder
		for _, file := range replayedFiles {
			text.Write(files[file])
		}
		return text.String()
	}
	names := shortNames(replayed() + string(files[historyFile]))
	for _, file := range append(replayedFiles, historyFile) {
		if content, exists := files[file]; exists {
			files[file] = tagged.ReplaceAllFunc(content, func(name []byte) []byte {
				return []byte(names[tagOf(string(name))])
			})
		}
	}
	needed = slices.Compact(slices.Sorted(slices.Values(sqltext.Placeholders(replayed()))))
	if len(needed) > 0 {
		list := "# Values were hidden. To replay, set each as an environment variable:\n#   " +
			strings.Join(needed, "\n#   ") + "\n"
		files[labfile.ScenarioFile] = append([]byte(list), files[labfile.ScenarioFile]...)
	}
	return needed
}

// shortNames maps each tag to the name of the first option with that value, numbered if the name is taken.
func shortNames(text string) map[string]string {
	names, taken, last := map[string]string{}, map[string]bool{}, map[string]int{}
	for _, name := range sqltext.Placeholders(text) {
		taken[name] = true // the user may have written placeholders too
	}
	matches := tagged.FindAllStringSubmatch(text, -1)
	for _, unnamedToo := range []bool{false, true} {
		for _, m := range matches {
			option, tag := m[1], m[2]
			if names[tag] != "" || option == sqltext.SecretPrefix+sqltext.Unnamed && !unnamedToo {
				continue
			}
			name := option
			for taken[name] {
				last[option]++
				name = fmt.Sprint(option, "_", last[option]+1)
			}
			names[tag], taken[name] = name, true
		}
	}
	return names
}
