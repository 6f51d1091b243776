package server

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services/kdc"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

const krb5Path = "/etc/krb5.conf"

// fileName returns where the lab's folder keeps a file of the container: at its path, below the service's folder.
func (e entry) fileName(target string) string { return e.service.Name + target }

func (e entry) connectFile() string { return "secrets/connect-" + e.service.Name + ".sh" }

func (e entry) keytabPath() string { return cmp.Or(e.Keytab.Path, "/etc/krb5.keytab") }

// copied maps paths in the container to the files that they are copies of.
func (e entry) copied() map[string]string {
	files := map[string]string{}
	for key, option := range e.Options {
		for i, file := range e.given.Options[key] {
			if option.Folder != "" {
				name := fmt.Sprintf("%03d-%s", i+1, strings.ReplaceAll(filepath.Base(file), ":", "_"))
				files[path.Join(option.Folder, name)] = file
			}
		}
	}
	maps.Copy(files, e.Files)
	return files
}

// generated maps paths in the container to what lab writes there. The KDC writes the keytab.
func (e entry) generated() map[string]func(*model.Folder) []byte {
	files := map[string]func(*model.Folder) []byte{}
	if e.Keytab != nil {
		files[krb5Path] = func(f *model.Folder) []byte { return kdc.ClientConfig(f, e.lab) }
	}
	if e.Certificate != "" {
		identity := func() credentials.Identity { return e.lab.Secrets.Certificates.Servers[e.service.Name] }
		files[path.Join(e.Certificate, "cert.pem")] = func(*model.Folder) []byte { return identity().Certificate }
		files[path.Join(e.Certificate, "key.pem")] = func(*model.Folder) []byte { return identity().Key }
		files[path.Join(e.Certificate, "ca.pem")] = func(*model.Folder) []byte {
			return e.lab.Secrets.Certificates.Authority
		}
	}
	for target := range e.copied() {
		delete(files, target) // the user's own file wins
	}
	return files
}

// mountedPaths lists the files that the container gets. Each is mounted by itself,
// so that the image's other files in the same folder stay visible.
func (e entry) mountedPaths() []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(e.copied())), maps.Keys(e.generated()))
	if e.Keytab != nil {
		paths = append(paths, e.keytabPath())
	}
	slices.Sort(paths)
	return paths
}

// addFiles makes the files readable for any user in the container. On the host, the folders above them are private.
func (e entry) addFiles(f *model.Folder) {
	for target, source := range e.copied() {
		content, executable, err := spec.ReadFile(source)
		if err == nil {
			content, err = FillSecrets(target, content)
		}
		if err != nil {
			f.Check(fmt.Errorf("%s: %w", e.service.Name, err))
		}
		file := workdir.File{Name: e.fileName(target), Content: content, Mode: workdir.Readable}
		if executable {
			file.Mode = workdir.Runnable
		}
		f.Files = append(f.Files, file)
	}
	for target, content := range e.generated() {
		f.Files = append(f.Files, workdir.File{Name: e.fileName(target), Content: content(f), Mode: workdir.Readable})
	}
	f.Add(e.connectFile(), workdir.Generated, model.Exports(e.connectVariables()))
}

// FillSecrets puts back the values that an export has hidden in a file.
func FillSecrets(name string, content []byte) ([]byte, error) {
	fill := sqltext.Fill
	if strings.EqualFold(path.Ext(name), ".sql") {
		fill = sqltext.FillSQL
	}
	text, err := fill(string(content))
	return []byte(text), err
}

// connectVariables returns what `lab connect NAME` prints. By default that is the address and the secrets.
func (e entry) connectVariables() []model.Option {
	prefix := variableName(e.service.Name) + "_"
	variables, usual := maps.Clone(e.variables), map[string]string{prefix + "HOST": "127.0.0.1"}
	for _, published := range e.lab.Services.Published() {
		if published.Service != e.service.Name {
			continue
		}
		port := strconv.Itoa(e.lab.Ports[published.Key])
		variables[fmt.Sprint("port.", published.Port)] = port
		if published.Key == e.service.Name {
			variables["port"], usual[prefix+"PORT"] = port, port
		} else {
			usual[fmt.Sprint(prefix, "PORT_", published.Port)] = port
		}
	}
	if len(e.Connect) > 0 {
		return sorted(variables.inValues(e.Connect))
	}
	for _, key := range e.Secrets {
		usual[prefix+variableName(key)] = variables[key]
	}
	if e.Certificate != "" {
		usual[prefix+"CA"] = e.lab.Dir.Path("secrets/ca.pem")
	}
	return sorted(usual)
}

func variableName(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }
