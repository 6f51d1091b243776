package flink

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/services/jvm"
	"flinklab/lab/internal/services/kdc"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

func addFiles(f *model.Folder, lab *model.Lab, service *model.Service) {
	jvm.AddLaunchers(f)
	f.AddLaunchers(files, lab, "flink.sh", "passwd.tmpl")
	copies, err := shippedFiles(lab.Sources.FlinkHome)
	f.Check(err)
	for _, jar := range lab.Sources.Jars[service.Name] {
		copies["lib/"+filepath.Base(jar)] = jar
	}
	for name, source := range copies {
		file := workdir.File{Name: service.Name + "/" + name, Source: source, Ownership: workdir.Removable}
		f.Files = append(f.Files, file)
	}
	f.Add(service.ConfigFile, workdir.Editable, config(f, lab, service))
	addSecrets(f, lab, service)
	if service.Name == spec.SQLClient {
		f.Add(model.InitFile, workdir.Starter, f.Read(files, "init.sql"))
		f.Add(CurlFile, workdir.Generated, f.Template(files, "flink.curl.tmpl", lab))
		f.Add(LoginFile, workdir.Generated, f.Template(files, "flink.html.tmpl", lab))
	}
}

// addSecrets adds what Flink needs to log in to the other services.
func addSecrets(f *model.Folder, lab *model.Lab, service *model.Service) {
	folder := service.Name + "/secrets/"
	for name, options := range lab.Services.Placeholders("\n") {
		f.Add(folder+name+OptionsSuffix, workdir.Generated, []byte(options+"\n"))
	}
	for _, other := range lab.Services {
		if other.Needs.FlinkSecrets == nil {
			continue
		}
		for name, content := range other.Needs.FlinkSecrets() {
			f.Add(folder+name, workdir.Removable, content)
		}
	}
	if len(service.Needs.Keytabs) > 0 {
		f.Add(service.Name+"/conf/krb5.conf", workdir.Removable, kdc.ClientConfig(f, lab))
	}
}

// shippedFiles maps the names below /opt/flink to their copies on the host.
func shippedFiles(home string) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(home), ".", func(name string, entry fs.DirEntry, err error) error {
		written := name == "conf/config.yaml" || name == "conf/"+optionfile.LegacyFlink || path.Dir(name) == "log"
		if err == nil && !entry.IsDir() && !written {
			files[name] = filepath.Join(home, filepath.FromSlash(name))
		}
		return err
	})
	return files, err
}
