package explain

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"flinklab/scenarios"
)

var catalogueText = sync.OnceValue(func() string {
	var text strings.Builder
	entries, _ := fs.Glob(scenarios.FS, path.Join(Folder, "*", entryFile)) // fails only for a malformed pattern
	for _, name := range append(entries, path.Join(Folder, symptomsFile)) {
		content, _ := fs.ReadFile(scenarios.FS, name)
		text.Write(content)
	}
	return strings.ToLower(text.String())
})

// Mentions reports whether the shipped catalogue holds a text, such as "password". If a secret
// is that text, hiding it everywhere would spoil the messages that the catalogue looks for.
func Mentions(text string) bool { return strings.Contains(catalogueText(), strings.ToLower(text)) }
