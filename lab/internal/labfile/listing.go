package labfile

import (
	"fmt"
	"strings"

	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// Listing is one row of a list of things that ship with lab.
type Listing struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Product and Release are set on the rows of Versions.
	Product string `json:"product,omitempty"`
	*versions.Release
}

// Servers lists the servers that ship with lab.
func Servers() (listings []Listing, err error) {
	for _, name := range spec.ShippedServers() {
		definition, err := spec.LoadDefinition(name)
		if err != nil {
			return nil, err
		}
		listings = append(listings, Listing{ID: name, Title: definition.Title})
	}
	return listings, nil
}

// Versions lists the releases of Flink and then of Kafka, oldest first.
func Versions() []Listing {
	var listings []Listing
	for _, flink := range versions.AllFlink() {
		connector, _ := maven.Parse(flink.SQLConnector[0]) // the tests of versions check it
		listings = append(listings, listRelease("Flink", flink.Release, "SQL connector "+connector.Version))
	}
	for _, kafka := range versions.AllKafka() {
		mode := "KRaft"
		if kafka.ZooKeeper {
			mode = "ZooKeeper"
		}
		listings = append(listings, listRelease("Kafka", kafka.Release, mode))
	}
	return listings
}

func listRelease(product string, release versions.Release, detail string) Listing {
	status := "not tested"
	if release.Tested {
		status = "tested"
	}
	if release.Default {
		status += ", the default"
	}
	return Listing{
		ID:      strings.ToLower(product) + "-" + release.Version,
		Title:   fmt.Sprintf("%s %s on Java %d with %s (%s)", product, release.Version, release.Java, detail, status),
		Product: strings.ToLower(product), Release: &release,
	}
}
