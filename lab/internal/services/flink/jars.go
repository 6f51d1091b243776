package flink

import (
	"path/filepath"
	"regexp"
	"slices"

	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// ConnectorJars returns the Maven coordinates that a value of flink.connector stands for.
func ConnectorJars(release versions.Flink, connector string) []string {
	switch connector {
	case spec.ConnectorSQL:
		return release.SQLConnector
	case spec.ConnectorThin:
		return release.ThinConnector
	}
	return nil
}

// lib lists the jars to add to a service's lib/. The user's own version of a jar replaces one that a service asks for.
func lib(lab *model.Lab, service string) []string {
	settings := lab.Spec.Flink
	connector := ConnectorJars(lab.Flink, settings.Connector)
	jars := slices.Concat(connector, settings.Jars, settings.Containers[service].Jars)
	for _, other := range lab.Services {
		for _, asked := range other.Needs.FlinkJars {
			if !slices.ContainsFunc(jars, func(jar string) bool { return artifactOf(jar) == artifactOf(asked) }) {
				jars = append(jars, asked)
			}
		}
	}
	return jars
}

var versionAndRest = regexp.MustCompile(`(-\d.*)?\.jar$`)

// artifactOf returns the name of a jar without its version.
func artifactOf(jar string) string {
	if artifact, err := maven.Parse(jar); err == nil {
		return artifact.Artifact
	}
	return versionAndRest.ReplaceAllString(filepath.Base(jar), "")
}
