//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// imageName is the --format that makes `docker images` print full names.
const imageName = "{{.Repository}}:{{.Tag}}"

// docker runs the docker CLI, so that checks do not depend on lab's own view of the engine.
func docker(args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.Command("docker", args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("docker %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(output), nil
}

// resource is a container, network or volume.
type resource struct{ kind, name, lab string }

// resourcesUnder lists, containers first, what belongs to the labs whose home is under
// dir and to the compose projects that were started there.
func resourcesUnder(dir string) ([]resource, error) {
	const labels = `|{{.Label "lab.name"}}|{{.Label "com.docker.compose.project"}}` +
		`|{{.Label "lab.home"}}|{{.Label "com.docker.compose.project.working_dir"}}`
	var found []resource
	projects := map[string]bool{}
	for _, list := range [][]string{
		{"container", "ls", "--all", "--format", "{{.Names}}" + labels},
		{"network", "ls", "--format", "{{.Name}}" + labels},
		{"volume", "ls", "--format", "{{.Name}}" + labels},
	} {
		output, err := docker(list...)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(output) {
			fields := strings.Split(strings.TrimSpace(line), "|")
			name, lab, project, folders := fields[0], fields[1], fields[2], fields[3:]
			inside := slices.ContainsFunc(folders, func(folder string) bool { return isUnder(dir, folder) })
			if inside || list[0] != "container" && projects[project] {
				found = append(found, resource{kind: list[0], name: name, lab: lab})
				projects[project] = project != ""
			}
		}
	}
	return found, nil
}

func isUnder(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// removeLabsUnder removes what resourcesUnder finds, and nothing else.
func removeLabsUnder(dir string) error {
	found, err := resourcesUnder(dir)
	if err != nil {
		return err
	}
	names := map[string][]string{}
	for _, r := range found {
		names[r.kind] = append(names[r.kind], r.name)
	}
	for _, remove := range [][]string{
		{"container", "rm", "--force", "--volumes"}, {"network", "rm"}, {"volume", "rm"},
	} {
		if left := names[remove[0]]; len(left) > 0 {
			if _, err := docker(append(remove, left...)...); err != nil {
				return err
			}
		}
	}
	return nil
}

// leftOf lists what remains of the named lab under dir, or of every lab if name is empty.
func leftOf(dir, name string) ([]resource, error) {
	found, err := resourcesUnder(dir)
	return slices.DeleteFunc(found, func(r resource) bool { return name != "" && r.lab != name }), err
}
