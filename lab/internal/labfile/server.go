package labfile

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/services/server"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
)

// The limits on one service.
const (
	maxPorts     = 16
	maxFiles     = 200
	maxFileBytes = 64 << 20
)

var (
	lowerName   = regexp.MustCompile(`^[a-z][a-z0-9-]{0,40}$`)
	envName     = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	packageName = regexp.MustCompile(`^[a-z0-9][a-z0-9.+-]{0,80}[a-z0-9+]$`)
)

// serverChecker checks one entry of a lab file's services.
type serverChecker struct {
	checker
	name    string
	service *spec.Service
}

// options checks the keys that only a shipped server has.
func (c serverChecker) options(definition *spec.Definition) {
	options := c.service.Options
	for _, given := range slices.Sorted(maps.Keys(options)) {
		at, values := yamldoc.Entry(options, given), options[given]
		key, err := yamldoc.Choose("key", given, slices.Collect(maps.Keys(definition.Options)))
		delete(options, given)
		if err != nil {
			c.Report(at, c.unknownKey(given, definition))
			continue
		}
		options[key], err = c.optionValues(key, definition.Options[key], values)
		c.Report(at, err)
	}
}

func (c serverChecker) optionValues(key string, option *spec.Option, values []string) ([]string, error) {
	switch {
	case values == nil:
		return nil, problem.Input("%s must be a value or a list of values", key).Try("%s", option.About)
	case option.Folder != "":
		references := []string{}
		for _, name := range values {
			files, err := c.findFiles(name)
			if err != nil {
				return nil, err
			}
			maps.DeleteFunc(files, func(below, _ string) bool {
				return below != "" && !strings.HasSuffix(strings.ToLower(below), option.Extension)
			})
			if len(files) == 0 {
				return nil, problem.Input("the folder %s has no *%s file", name, option.Extension)
			}
			for _, below := range slices.Sorted(maps.Keys(files)) {
				references = append(references, files[below])
			}
		}
		return references, nil
	case len(values) == 0 && c.Err() != nil:
		return nil, nil // the decoder has reported it
	case len(values) != 1:
		return nil, problem.Input("%s must be a single value", key).Try("%s", option.About)
	case option.Secret:
		return values, checkPassword(values[0])
	}
	// The value goes into addresses and commands as it is.
	return values, spec.NameRule{What: "the " + key, Marks: "._-", First: "_", Most: 63}.Check(values[0])
}

// shippedUser refuses another user for a shipped server, whose files belong to its own.
func (c serverChecker) shippedUser() {
	if c.service.Type == "" || c.service.User == "" {
		return
	}
	if shipped, err := spec.LoadDefinition(c.service.Type); err == nil && shipped.User != c.service.User {
		const message = "user is who runs the container, and %s sets that itself"
		c.Report(&c.service.User, problem.Input(message, c.service.Type).
			Try("For a login, see its keys in `lab list services`."))
	}
}

func (c serverChecker) container() {
	s := c.service
	if s.Image != "" {
		c.Report(&s.Image, checkImage(s.Image))
		if len(s.Packages) > 0 {
			c.Report(&s.Packages, problem.Input("a service has either an image or packages"))
		}
	}
	for i, name := range s.Packages {
		if !packageName.MatchString(name) {
			c.Report(&s.Packages[i], problem.Input("%q is not the name of a Debian package", yamldoc.Clip(name)))
		}
	}
	if s.User != "" {
		c.Report(&s.User, spec.NameRule{What: "a user", Marks: "._-:", First: "_", Most: 64}.Check(s.User))
	}
	for key := range s.Environment {
		rule := spec.NameRule{What: "a variable's name", Marks: "._-", First: "_", Most: 256}
		c.Report(yamldoc.Entry(s.Environment, key), rule.Check(key))
	}
	for key := range s.Connect {
		if !envName.MatchString(key) {
			at := yamldoc.Entry(s.Connect, key)
			c.Report(at, problem.Input("%q cannot name a shell's variable", yamldoc.Clip(key)))
		}
	}
	if len(s.Ports) > maxPorts {
		c.Report(&s.Ports, problem.Input("a service can have at most %d ports", maxPorts))
		return
	}
	for i, port := range s.Ports {
		if port < 1 || port > 65535 || slices.Contains(s.Ports[:i], port) {
			c.Report(&s.Ports[i], problem.Input("each port must be from 1 to 65535, and listed once: not %d", port))
		}
	}
	if len(s.Ready) > 0 && (s.Ready[0] == "CMD" || s.Ready[0] == "CMD-SHELL") {
		c.Report(&s.Ready, problem.Input("ready is the command itself, with no %s before it", s.Ready[0]).
			Try("Write one line for a shell, or a list of words."))
	}
	if s.Once && len(s.Ready) > 0 {
		c.Report(&s.Ready, problem.Input("a service that runs once is ready when it exits").
			Try("Remove ready, or once."))
	}
}

// files replaces each entry with references to its files.
func (c serverChecker) files() {
	s := c.service
	for _, target := range []*string{&s.Data, &s.Certificate} {
		if *target != "" {
			c.Report(target, checkContainerPath(*target))
			*target = path.Clean(*target)
		}
	}
	resolved := map[string]string{}
	for _, target := range slices.Sorted(maps.Keys(s.Files)) {
		at := yamldoc.Entry(s.Files, target)
		if err := checkContainerPath(target); err != nil {
			c.Report(at, err)
			continue
		}
		files, err := c.findFiles(s.Files[target])
		c.Report(at, err)
		for below, reference := range files {
			c.Report(at, checkContainerPath(path.Join(target, below)))
			resolved[path.Join(target, below)] = reference
		}
	}
	if len(resolved) > maxFiles {
		c.Report(&s.Files, tooManyFiles())
	}
	if len(s.Files) > 0 {
		s.Files = resolved
	}
}

func tooManyFiles() error {
	return problem.Input("a service can have at most %d files", maxFiles).Try("Put the others in its image.")
}

func checkContainerPath(name string) error {
	const longest = 200
	if !path.IsAbs(name) || path.Clean(name) == "/" || slices.Contains(strings.Split(name, "/"), "..") ||
		strings.ContainsAny(name, `:\`) || spec.HasControl(name) || len(name) > longest {
		return problem.Input("%q is not a path in the container", yamldoc.Clip(name)).
			Try("Write it from the root, as in /etc/app/app.conf, with no colon and no two dots.")
	}
	return nil
}

// findFiles returns references to a file, or to all files below a folder, by their paths below it.
func (c checker) findFiles(name string) (map[string]string, error) {
	if strings.HasPrefix(name, spec.ShippedPrefix) {
		return map[string]string{"": name}, nil
	}
	folder, err := c.Find(name, true)
	if err != nil {
		reference, err := c.findFile(name)
		return map[string]string{"": reference}, err
	}
	content, err := folder.FS()
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	err = fs.WalkDir(content, ".", func(below string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return userfile.Unreadable(path.Join(name, below), err)
		case len(files) >= maxFiles:
			return tooManyFiles()
		case !entry.IsDir():
			files[below], err = c.findFile(path.Join(name, below))
		}
		return err
	})
	return files, err
}

func (c checker) findFile(name string) (reference string, err error) {
	file, err := c.Find(name, false)
	if err != nil {
		return "", err
	}
	if file.Path == "" {
		return spec.ShippedPrefix + file.String(), nil
	}
	if info, err := os.Stat(file.Path); err == nil && info.Size() > maxFileBytes {
		return "", problem.Input("%s is over the limit of %d MiB for a service's file", file, maxFileBytes>>20).
			Try("Put it in the service's image.")
	}
	content, _, err := spec.ReadFile(file.Path)
	if err != nil {
		return "", err
	}
	// An exported file has placeholders for its hidden values, and each needs a value before anything starts.
	if _, err := server.FillSecrets(file.Path, content); err != nil {
		return "", problem.Input("%s: %w", file, err).Try("%s", problem.Of(err).Next)
	}
	return file.Path, nil
}
