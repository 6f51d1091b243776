package render

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/services/forwarder"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Unaffected names the editable files that both labs' settings would give the same text.
// Before is the lab as its folder describes it, and gets the sources of lab.
func Unaffected(lab, before *model.Lab) map[string]bool {
	names := map[string]bool{}
	if lab.Flink.Version != before.Flink.Version || lab.Spec.Flink.Image != before.Spec.Flink.Image ||
		lab.Kafka.Version != before.Kafka.Version {
		return names // the images and sources of before are not known
	}
	before.Sources, before.Home = lab.Sources, lab.Home
	// A file that cannot be rendered is missing or differs, and so counts as affected.
	old, _ := Files(before)
	wanted, _ := Files(lab)
	texts := map[string]string{}
	for _, file := range old.Files {
		texts[file.Name] = string(file.Content)
	}
	for _, file := range wanted.Files {
		names[file.Name] = file.Ownership == workdir.Editable && texts[file.Name] == string(file.Content)
	}
	return names
}

// Upgrade adds what format 2 needs to a file of format 1 that the user has edited. Their edits and comments stay.
func Upgrade(lab *model.Lab, wanted workdir.File, edited []byte) ([]byte, error) {
	folder, _, _ := strings.Cut(wanted.Name, "/")
	switch service := lab.Services.Find(folder); {
	case wanted.Name == model.ComposeFile:
		return makePrivate(*lab, edited)
	case service != nil && service.Kind == model.KindFlink && wanted.Name == service.ConfigFile:
		return addOptions(wanted, edited)
	}
	return edited, nil
}

// addOptions adds the Flink options that are new in format 2, unless the user has set them.
func addOptions(wanted workdir.File, edited []byte) ([]byte, error) {
	ours, _ := optionfile.Parse(wanted.Name, string(wanted.Content))
	theirs, _ := optionfile.Parse(wanted.Name, string(edited))
	missing := map[string]string{}
	for _, key := range []string{"metrics.fetcher.update-interval"} {
		if ours[key] != "" && theirs[key] == "" {
			missing[key] = ours[key]
		}
	}
	if len(missing) == 0 {
		return edited, nil
	}
	return optionfile.Change(wanted.Name, edited, optionfile.Set(missing))
}

// makePrivate adds the login and the closed network to a compose file.
func makePrivate(lab model.Lab, edited []byte) ([]byte, error) {
	var theirs, ours yaml.Node
	if err := yaml.Unmarshal(edited, &theirs); err != nil {
		return nil, err
	}
	var settings struct {
		Services map[string]any
		Networks struct{ Lab struct{ Internal bool } }
	}
	if err := theirs.Decode(&settings); err != nil {
		return nil, err
	}
	if settings.Services[spec.Ports] == nil {
		return nil, errors.New("it has no service named ports")
	}
	// The file decides whether there is a way out: the user may have opened it by hand.
	lab.Services = lab.Services.Where(func(service *model.Service) bool { return service.Name == spec.Ports })
	if !settings.Networks.Lab.Internal {
		lab.Services = append(lab.Services, forwarder.Router())
	}
	f := &model.Folder{}
	text := compose(f, &lab)
	if err := errors.Join(f.Err, yaml.Unmarshal(text, &ours)); err != nil {
		return nil, err
	}
	for _, path := range [][]string{
		{"services", spec.Ports, "image"}, {"services", spec.Ports, "entrypoint"}, {"services", spec.Router},
		{"networks", "lab", "driver_opts", "com.docker.network.bridge.inhibit_ipv4"},
		{"networks", "published", "name"},
	} {
		if value := lookUp(ours.Content[0], path...); value != nil {
			put(theirs.Content[0], path, value)
		}
	}
	untagMerges(&theirs)
	var upgraded bytes.Buffer
	encoder := yaml.NewEncoder(&upgraded)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&theirs), encoder.Close()); err != nil {
		return nil, err
	}
	// The router refers to an anchor, which the user may have removed.
	return upgraded.Bytes(), yaml.Unmarshal(upgraded.Bytes(), new(yaml.Node))
}

// lookUp returns the value at a path of keys, or nil.
func lookUp(node *yaml.Node, path ...string) *yaml.Node {
	if len(path) == 0 {
		return node
	}
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == path[0] {
				return lookUp(pair[1], path[1:]...)
			}
		}
	}
	return nil
}

// put sets the value at a path of keys, and makes the mappings on the way.
func put(node *yaml.Node, path []string, value *yaml.Node) {
	if len(path) == 0 {
		*node = *value
		return
	}
	if node.Kind == yaml.AliasNode {
		alias := *node
		*node = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, &alias}}
	} else if node.Kind != yaml.MappingNode {
		*node = yaml.Node{Kind: yaml.MappingNode}
	}
	child := lookUp(node, path[0])
	if child == nil {
		child = &yaml.Node{}
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, child)
	}
	put(child, path[1:], value)
}

// untagMerges keeps the encoder from writing `<<` as `!!merge <<`.
func untagMerges(node *yaml.Node) {
	if node.Tag == "!!merge" {
		node.Tag = ""
	}
	for _, child := range node.Content {
		untagMerges(child)
	}
}
