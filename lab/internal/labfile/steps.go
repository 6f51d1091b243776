package labfile

import (
	"maps"
	"slices"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

// These check the parts of a lab file that a scenario's steps can have too.

// ResolveJars checks a list of jars in the document, and makes its paths absolute.
func ResolveJars(d *yamldoc.Document, jars []string) { checker{d}.resolveJars(jars) }

// CheckACLs checks ACLs in the document against a resolved lab.
func CheckACLs(d *yamldoc.Document, lab spec.Lab, acls []spec.ACL) { checker{d}.checkACLs(lab, acls) }

// CheckChange checks options of the document that are to change in some services of a resolved lab. Nil deletes one.
func CheckChange(d *yamldoc.Document, lab spec.Lab, services []string, config map[string]*string, forFlink bool) {
	for _, key := range slices.Sorted(maps.Keys(config)) {
		at, value := yamldoc.Entry(config, key), ""
		if config[key] != nil {
			value = *config[key]
		}
		d.Report(at, checkOption(key, value))
		if forFlink {
			d.Report(at, checkFlinkValue(lab.Flink.Version, key, value))
		}
		d.Report(at, checkOwned(lab, services, key, config[key]))
	}
}
