// Package scenarios holds the shipped scenarios, error entries and workshops.
package scenarios

import "embed"

// FS has a folder for each scenario, with errors/ and workshops/ beside them.
//
//go:embed all:*
var FS embed.FS
