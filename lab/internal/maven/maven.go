// Package maven reads the coordinates that name a jar in a Maven repository.
package maven

import (
	"regexp"
	"strings"

	"flinklab/lab/internal/problem"
)

// Artifact is a jar in a Maven repository.
type Artifact struct{ Group, Artifact, Version, Classifier string }

var form = regexp.MustCompile(`^(\w[\w.+-]*):(\w[\w.+-]*):(\w[\w.+-]*)(?::(\w[\w.-]*))?$`)

// Parse reads group:artifact:version, with an optional :classifier.
func Parse(coordinates string) (Artifact, error) {
	const longest = 600
	parts := form.FindStringSubmatch(coordinates)
	if parts == nil || len(coordinates) > longest {
		return Artifact{}, problem.Input("%.80q is neither a jar's path nor Maven coordinates", coordinates).
			Try("Write coordinates as group:artifact:version.")
	}
	return Artifact{parts[1], parts[2], parts[3], parts[4]}, nil
}

func (a Artifact) String() string {
	return strings.TrimSuffix(strings.Join([]string{a.Group, a.Artifact, a.Version, a.Classifier}, ":"), ":")
}

// FileName is the jar's name in a repository.
func (a Artifact) FileName() string {
	return strings.TrimSuffix(a.Artifact+"-"+a.Version+"-"+a.Classifier, "-") + ".jar"
}
