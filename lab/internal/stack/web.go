package stack

import (
	"flinklab/lab/internal/problem"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/spec"
)

// WebPage is a service's web page, with two ways to open it logged in.
type WebPage struct {
	// Link holds the lab's token.
	Link string
	// File leads a browser to Link. Only the lab's owner can read it, so its path is safe on a command line.
	File string
}

// WebPageOf returns the web page of a service.
func WebPageOf(lab *Lab, service string) (WebPage, error) {
	if service != spec.Jobmanager && service != "flink" {
		return WebPage{}, problem.Input("%s has no web page", service).Try("Run `lab open` for Flink's web UI.")
	}
	if !HasLogin(lab) {
		return WebPage{}, noLoginYet(lab)
	}
	return WebPage{Link: FlinkLink(lab), File: lab.folder.Path(flinkservice.LoginFile)}, nil
}

// FlinkLink opens Flink's web UI logged in. It holds the lab's token, so show it to the owner only, and never save it.
func FlinkLink(lab *Lab) string { return lab.Model.LoginURL() }

// HasLogin is false for a lab of an earlier release, until its next Up.
func HasLogin(lab *Lab) bool { return lab.format == stateFormat }

func noLoginYet(lab *Lab) error {
	return problem.Input("an earlier release made the lab %s, so anyone can use %s", lab.Name, lab.FlinkURL()).
		Try("Run `lab up --name %s` to add a login. That ends its jobs, and keeps its topics and your edits.", lab.Name)
}
