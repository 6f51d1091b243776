// Package versions lists the releases of Flink and Kafka that a lab can run.
// They are rows of versions.json, oldest first, beside the checksums of their packages.
package versions

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"flinklab/lab/internal/problem"
)

// Release is what the rows of Flink and Kafka share.
type Release struct {
	Version string `json:"version"`
	// Java is the major version of the JVM that it runs on.
	Java int `json:"java"`
	// Tested says that the end-to-end tests run it.
	Tested  bool `json:"tested"`
	Default bool `json:"default"`
}

// Flink is one release of Flink, with the Kafka connector that suits it.
type Flink struct {
	Release
	// SQLConnector and ThinConnector are the Maven coordinates of the jars for lib/.
	SQLConnector  []string `json:"sqlConnector"`
	ThinConnector []string `json:"thinConnector"`
	// ShadedPrefix precedes Kafka's class names in the SQL connector. It ends with a dot.
	ShadedPrefix string `json:"shadedPrefix"`
	// MinKafka is the oldest broker that the connector's client can talk to.
	MinKafka string `json:"minKafka"`
}

// Kafka is one release of Kafka.
type Kafka struct {
	Release
	// ZooKeeper says that a lab runs it with ZooKeeper, not KRaft.
	ZooKeeper bool `json:"zooKeeper"`
	// SCRAM says that it can hold SCRAM credentials in that mode.
	SCRAM bool `json:"scram"`
	// Packages are Maven coordinates that, with their dependencies, make a broker.
	Packages []string `json:"packages"`
}

type catalogue struct {
	Flink  []Flink           `json:"flink"`
	Kafka  []Kafka           `json:"kafka"`
	SHA256 map[string]string `json:"sha256"`
}

//go:embed versions.json
var data []byte

var load = sync.OnceValue(func() (c catalogue) {
	if err := json.Unmarshal(data, &c); err != nil {
		panic("versions.json: " + err.Error())
	}
	return c
})

// AllFlink returns every release of Flink, oldest first.
func AllFlink() []Flink { return slices.Clone(load().Flink) }

// AllKafka returns every release of Kafka, oldest first.
func AllKafka() []Kafka { return slices.Clone(load().Kafka) }

// FindFlink returns a release of Flink: the default for "", the newest patch for "1.20".
func FindFlink(version string) (Flink, error) { return find("Flink", load().Flink, version) }

// FindKafka returns a release of Kafka: the default for "", the newest patch for "3.9".
func FindKafka(version string) (Kafka, error) { return find("Kafka", load().Kafka, version) }

// Checksum returns the pinned SHA-256 of a package, if it is one that lab ships. A package is
// named by Maven coordinates, by a pip requirement, or as "kafka-VERSION" for a broker's jars together.
func Checksum(name string) (sha256 string, pinned bool) {
	sha256, pinned = load().SHA256[name]
	return sha256, pinned
}

func (r Release) release() Release { return r }

func find[Row interface{ release() Release }](product string, rows []Row, version string) (Row, error) {
	version = strings.TrimSpace(version)
	var known []string
	for _, row := range slices.Backward(rows) {
		r := row.release()
		if version == "" && r.Default || version == r.Version || version == r.series() {
			return row, nil
		}
		known = append(known, r.Version)
	}
	// A "did you mean" does not help with numbers, so the error lists all versions.
	var none Row
	return none, problem.Input("unknown %s version %q", product, version).
		Try("Choose one of: %s.", strings.Join(known, ", "))
}

// series is the version without its patch number.
func (r Release) series() string { return r.Version[:strings.LastIndex(r.Version, ".")] }

// AtLeast reports whether a dotted version is oldest or later. Missing parts count as 0.
func AtLeast(version, oldest string) bool {
	for version != "" || oldest != "" {
		var have, want string
		have, version, _ = strings.Cut(version, ".")
		want, oldest, _ = strings.Cut(oldest, ".")
		if order := cmp.Compare(leadingNumber(have), leadingNumber(want)); order != 0 {
			return order > 0
		}
	}
	return true
}

func leadingNumber(part string) int {
	rest := strings.TrimLeft(part, "0123456789")
	number, _ := strconv.Atoi(strings.TrimSuffix(part, rest)) // no digits count as 0
	return number
}
