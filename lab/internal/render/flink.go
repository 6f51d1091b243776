package render

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/workdir"
)

const flinkConfigHeader = "# Yours to edit; `lab restart` applies it. Keep to one `key: value` a line.\n"

func (f *folder) addFlink(sources Sources) {
	shipped, err := shippedFiles(sources.FlinkHome)
	f.check(err)
	base, err := shippedConfig(sources.FlinkHome)
	f.check(err)
	f.add("init.sql", workdir.Starter, f.read("flink/init.sql"))
	for _, service := range f.Spec.FlinkServices() {
		copies := maps.Clone(shipped)
		for _, jar := range sources.Jars[service] {
			copies["lib/"+filepath.Base(jar)] = jar
		}
		for _, name := range slices.Sorted(maps.Keys(copies)) {
			f.files = append(f.files, workdir.File{Name: service + "/" + name, Source: copies[name], Ownership: workdir.Removable})
		}
		f.add(f.ConfigFile(service), workdir.Editable, f.flinkConfig(service, base))
		f.add(service+"/secrets/kafka-options.sql", workdir.Generated, []byte(f.TableOptions("\n")+"\n"))
		for _, store := range f.clientStores() {
			f.add(service+"/secrets/"+store.kind+".p12", workdir.Removable, store.content)
		}
	}
}

// flinkConfig lays lab's options over the image's, and the user's over both.
func (f *folder) flinkConfig(service string, base map[string]string) []byte {
	options := maps.Clone(base)
	own := f.expand("flink/config.tmpl", struct {
		Lab
		Service string
	}{f.Lab, service})
	maps.Copy(options, optionLines(own))
	maps.Copy(options, f.Spec.Flink.Config)
	maps.Copy(options, f.Spec.Flink.Containers[service].Config)
	config, err := SetOptions(f.ConfigFile(service), []byte(flinkConfigHeader), Set(options))
	f.check(err)
	return config
}

// shippedFiles maps the names below /opt/flink to their copies on the host.
func shippedFiles(home string) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(home), ".", func(name string, entry fs.DirEntry, err error) error {
		written := name == "conf/config.yaml" || name == "conf/"+legacyConfig || path.Dir(name) == "log"
		if err == nil && !entry.IsDir() && !written {
			files[name] = filepath.Join(home, filepath.FromSlash(name))
		}
		return err
	})
	return files, err
}

// shippedConfig reads the image's own options, among them those that open Java's modules.
func shippedConfig(home string) (map[string]string, error) {
	content, err := os.ReadFile(filepath.Join(home, "conf", legacyConfig))
	if !errors.Is(err, fs.ErrNotExist) {
		return optionLines(content), err
	}
	var document yaml.Node
	if content, err = os.ReadFile(filepath.Join(home, "conf", "config.yaml")); err == nil {
		err = yaml.Unmarshal(content, &document)
	}
	if err != nil {
		return nil, problem.Input("the Flink image has no configuration that lab can read: %w", err).
			Try("Name an image with /opt/flink/conf/config.yaml in flink.image.")
	}
	options := map[string]string{}
	for _, root := range document.Content {
		flatten(options, "", root)
	}
	return options, nil
}

func flatten(options map[string]string, key string, node *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			flatten(options, strings.TrimPrefix(key+"."+pair[0].Value, "."), pair[1])
		}
		return
	}
	values := []string{node.Value}
	if node.Kind == yaml.SequenceNode {
		values = nil
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
	}
	options[key] = strings.Join(values, ";") // Flink's other way to write a list
}

// optionLines reads `key: value` lines as Flink did before 1.19.
func optionLines(content []byte) map[string]string {
	options := map[string]string{}
	for line := range strings.Lines(string(content)) {
		line, _, _ = strings.Cut(line, "#")
		if key, value, found := strings.Cut(line, ": "); found {
			options[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return options
}
