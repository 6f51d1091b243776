package stack

import (
	"context"

	"flinklab/lab/internal/render"
)

// Unedited returns the text of each file that lab generates for the lab's folder, by name.
func (l *Lab) Unedited(ctx context.Context) (map[string]string, error) {
	p := parts{settings: l.Spec, mode: l.layout.Mode}
	if err := l.host.fetchPackages(ctx, &p); err != nil {
		return nil, err
	}
	layout := l.layout
	layout.Images, layout.User = p.images, l.host.Engine.HostUser()
	files, err := render.Files(layout, p.sources)
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Name] = string(file.Content)
	}
	return texts, err
}
