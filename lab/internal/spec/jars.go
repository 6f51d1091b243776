package spec

import (
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

// isCoordinates reports whether an entry of a list of jars is Maven coordinates, not a path.
func isCoordinates(jar string) bool {
	return strings.Contains(jar, ":") && !strings.ContainsAny(jar, `/\`) && !strings.EqualFold(filepath.Ext(jar), ".jar")
}

// resolveJars checks the coordinates, and makes the paths absolute.
func (d *Document) resolveJars(jars []string) {
	for i, jar := range jars {
		if isCoordinates(jar) {
			d.Report(&jars[i], checkCoordinates(jar))
			continue
		}
		file, err := d.find(jar, false)
		switch {
		case err != nil:
			d.Report(&jars[i], err)
		case file.Path == "":
			d.Report(&jars[i], problem.Input("a file that ships with lab names its jars by their Maven coordinates"))
		case filepath.Ext(file.Path) != ".jar":
			d.Report(&jars[i], problem.Input("%s is not a jar", file).Try("Flink loads only files whose names end in .jar."))
		default:
			jars[i] = file.Path
		}
	}
}

func checkCoordinates(jar string) error {
	parts := strings.Split(jar, ":")
	unsafe := func(part string) bool { return nameRule{marks: "._-+", most: 200}.check(part) != nil }
	if len(parts) != 3 || slices.ContainsFunc(parts, unsafe) {
		return problem.Input("%q is neither a jar's path nor Maven coordinates", clip(jar)).Try("Write coordinates as group:artifact:version.")
	}
	return nil
}
