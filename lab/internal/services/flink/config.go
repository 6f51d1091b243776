package flink

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/problem"
)

const configHeader = "# Yours to edit; `lab restart` applies it. Keep to one `key: value` a line.\n"

// config starts from the image's options. Those of lab, of other services and of the user replace them, in that order.
func config(f *model.Folder, lab *model.Lab, service *model.Service) []byte {
	options, err := shippedConfig(lab.Sources.FlinkHome)
	if err != nil {
		f.Check(err)
		return nil
	}
	ours := f.Template(files, "config.tmpl", struct {
		*model.Lab
		Service string
	}{lab, service.Name})
	maps.Copy(options, plainOptions(ours))
	for _, other := range lab.Services {
		maps.Copy(options, other.Needs.FlinkConfig)
	}
	maps.Copy(options, lab.Spec.Flink.Config)
	maps.Copy(options, lab.Spec.Flink.Containers[service.Name].Config)
	text, err := optionfile.Change(service.ConfigFile, []byte(configHeader), optionfile.Set(options))
	f.Check(err)
	return text
}

// plainOptions reads `key: value` lines as Flink did before 1.19.
func plainOptions(text []byte) map[string]string {
	options, _ := optionfile.Parse(optionfile.LegacyFlink, string(text))
	return options
}

// shippedConfig reads the image's own options, among them those that open Java's modules.
func shippedConfig(home string) (map[string]string, error) {
	content, err := os.ReadFile(filepath.Join(home, "conf", optionfile.LegacyFlink))
	if !errors.Is(err, fs.ErrNotExist) {
		return plainOptions(content), err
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
