// Package templates holds the files that labs and their images are made from.
package templates

import "embed"

// FS holds every folder of this package.
//
//go:embed */*
var FS embed.FS
