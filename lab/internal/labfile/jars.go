package labfile

import (
	"path/filepath"
	"strings"

	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/problem"
)

// isCoordinates reports whether an entry of a list of jars is Maven coordinates, not a path.
func isCoordinates(jar string) bool {
	isPath := strings.ContainsAny(jar, `/\`) || strings.EqualFold(filepath.Ext(jar), ".jar")
	return strings.Contains(jar, ":") && !isPath
}

// resolveJars checks the coordinates, and makes the paths absolute.
func (d checker) resolveJars(jars []string) {
	for i, jar := range jars {
		if isCoordinates(jar) {
			_, err := maven.Parse(jar)
			d.Report(&jars[i], err)
			continue
		}
		file, err := d.Find(jar, false)
		switch {
		case err != nil:
			d.Report(&jars[i], err)
		case file.Path == "":
			d.Report(&jars[i], problem.Input("a file that ships with lab names its jars by their Maven coordinates"))
		case filepath.Ext(file.Path) != ".jar":
			d.Report(&jars[i], problem.Input("%s is not a jar", file).
				Try("Flink loads only files whose names end in .jar."))
		default:
			jars[i] = file.Path
		}
	}
}
