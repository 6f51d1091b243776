package explain

import (
	"io/fs"

	"flinklab/scenarios"
)

// Folder is the folder of the shipped catalogue, among the scenarios.
const Folder = "errors"

// Shipped loads the catalogue that is built into lab.
func Shipped() (*Catalogue, error) {
	files, err := fs.Sub(scenarios.FS, Folder)
	if err != nil {
		return nil, err
	}
	return Load(files)
}
