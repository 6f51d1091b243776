package spec

import (
	"slices"
	"strings"
)

// Service is an entry under services: a server that ships with lab, or one that the user describes.
type Service struct {
	Type   string `yaml:"type,omitempty"`
	Server `yaml:",inline"`
	// Options holds the values of a shipped server's own keys, such as database.
	Options map[string]Values `yaml:",inline"`
}

// Help describes each key.
func (Service) Help() map[string]string {
	return map[string]string{"type": "The shipped server to run under this name: see lab list services."}
}

// Server describes one container. It has no key for a host's path, a privilege or another network.
type Server struct {
	Image       string            `yaml:"image,omitempty"`
	Packages    []string          `yaml:"packages,omitempty"`
	User        string            `yaml:"user,omitempty"`
	Entrypoint  Words             `yaml:"entrypoint,omitempty" spec:"secret"`
	Command     Words             `yaml:"command,omitempty" spec:"secret"`
	Environment map[string]string `yaml:"environment,omitempty"`
	// Files maps paths in the container to files. Loading turns those into references for ReadFile.
	Files map[string]string `yaml:"files,omitempty"`
	Data  string            `yaml:"data,omitempty"`
	Ports []int             `yaml:"ports,omitempty"`
	Hosts []string          `yaml:"hosts,omitempty"`

	Ready Shell    `yaml:"ready,omitempty" spec:"secret"`
	After []string `yaml:"after,omitempty"`
	Once  bool     `yaml:"once,omitempty"`

	Secrets     []string          `yaml:"secrets,omitempty"`
	Keytab      *Keytab           `yaml:"keytab,omitempty"`
	Certificate string            `yaml:"certificate,omitempty"`
	Jars        []Jars            `yaml:"jars,omitempty"`
	FlinkConfig map[string]string `yaml:"flinkConfig,omitempty"`

	Table        map[string]string `yaml:"table,omitempty"`
	Connect      map[string]string `yaml:"connect,omitempty"`
	SQL          Shell             `yaml:"sql,omitempty" spec:"secret"`
	Query        Shell             `yaml:"query,omitempty" spec:"secret"`
	OutageErrors []string          `yaml:"outageErrors,omitempty"`
}

// Help describes each key.
func (Server) Help() map[string]string {
	return map[string]string{
		"image":        "The image to run, such as redis:7.",
		"packages":     "Debian packages from which lab builds the image, in place of image.",
		"user":         "The user that the container runs as. Default: the image's.",
		"entrypoint":   "Replaces the image's entrypoint.",
		"command":      "Replaces the image's command.",
		"environment":  "Environment variables.",
		"files":        "Files or folders to copy in, read-only: the path in the container, then the file.",
		"data":         "A folder in the container whose content survives lab down.",
		"ports":        "The container's TCP ports, as numbers. lab publishes each on a free port of 127.0.0.1.",
		"hosts":        "Further names for the service inside the lab, such as production's.",
		"ready":        "A command that succeeds once the service works. Default: its first port accepts a connection.",
		"after":        "Services that must be ready before this one starts. kafka and flink count too.",
		"once":         "The container does a task and exits. It must exit with status 0.",
		"secrets":      "Names of passwords for lab to generate. Use one as ${NAME}.",
		"keytab":       "A Kerberos principal for the service. The lab then has a KDC.",
		"certificate":  "A folder in the container that gets cert.pem, key.pem and ca.pem for the service's names.",
		"jars":         "Jars that Flink needs to use the service, as paths or Maven coordinates.",
		"flinkConfig":  "Options that Flink needs to use the service.",
		"table":        "The table options that the service's name stands for in SQL, as in ${postgres}.",
		"connect":      "The variables that lab connect prints for a client on the host.",
		"sql":          "A command that runs the statements on its input, for the verb sql.",
		"query":        "A command that runs the query on its input and prints each row as a JSON array.",
		"outageErrors": "Texts in the errors that a job gets while the service is down. A fault explains those.",
	}
}

// Keytab asks for a Kerberos principal, and its key in a file.
type Keytab struct {
	Principal string `yaml:"principal" spec:"short,required"`
	Path      string `yaml:"path,omitempty"`
}

// Help describes each key.
func (Keytab) Help() map[string]string {
	return map[string]string{
		"principal": "The principal without its realm, such as HTTP/web.",
		"path":      "Where the container finds the keytab. Default /etc/krb5.keytab.",
	}
}

// Jars are jars for Flink's lib/, for all versions of Flink or for some.
type Jars struct {
	Flink []string `yaml:"flink,omitempty"`
	Add   []string `yaml:"add" spec:"short,required"`
}

// Help describes each key.
func (Jars) Help() map[string]string {
	return map[string]string{
		"flink": "The versions of Flink that the jars fit, such as 1.20, or 2 for every 2.x. Default: all.",
		"add":   "Paths or Maven coordinates.",
	}
}

// Fits reports whether the jars are for this version of Flink.
func (j Jars) Fits(version string) bool {
	matches := func(series string) bool { return strings.HasPrefix(version+".", series+".") }
	return len(j.Flink) == 0 || slices.ContainsFunc(j.Flink, matches)
}
