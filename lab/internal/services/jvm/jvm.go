// Package jvm holds what the launchers of Flink and Kafka share.
package jvm

import (
	"embed"

	"flinklab/lab/internal/model"
)

//go:embed jvm.sh java.security
var files embed.FS

// AddLaunchers adds the files that every JVM starts from.
func AddLaunchers(f *model.Folder) { f.AddLaunchers(files, nil, "jvm.sh", "java.security") }
