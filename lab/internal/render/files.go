// Package render turns a lab's model into the files of its folder.
package render

import (
	"cmp"
	"embed"
	"path/filepath"
	"slices"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/workdir"
)

//go:embed *.tmpl
var templates embed.FS

// Files returns every file of the lab's folder. The compose file comes first.
func Files(lab *model.Lab) (*model.Folder, error) {
	f := &model.Folder{}
	f.Add(model.ComposeFile, workdir.Editable, compose(f, lab))
	f.Add(".env", workdir.Generated, f.Template(templates, "env.tmpl", lab, composeFunctions))
	f.Add("launch/environment", workdir.Generated, f.Template(templates, "environment.tmpl", lab))
	for _, archive := range lab.Sources.Archives {
		name := model.ArchivesDir + filepath.Base(archive)
		f.Files = append(f.Files, workdir.File{Name: name, Source: archive, Ownership: workdir.Generated})
	}
	var hostEnv []model.Option
	for _, service := range lab.Services {
		f.Service = service.Name
		if service.Files != nil {
			service.Files(f)
		}
		if service.Offers.HostEnv != nil {
			hostEnv = append(hostEnv, service.Offers.HostEnv()...)
		}
	}
	f.Add(model.EnvFile, workdir.Generated, model.Exports(hostEnv))
	if lab.NeedsCertificates() {
		f.Add("secrets/ca.pem", workdir.Generated, lab.Secrets.Certificates.Authority)
	}
	slices.SortStableFunc(f.Files[1:], func(a, b workdir.File) int { return cmp.Compare(a.Name, b.Name) })
	return f, f.Err
}
