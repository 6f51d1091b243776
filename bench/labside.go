//go:build linux

package main

import (
	"io"
	"strconv"
)

// labSide runs a setup with the commands that a user would type.
type labSide struct {
	b    *bench
	file string
}

// newLabSide starts the lab once, so that no run pays for filling the caches.
func newLabSide(b *bench, s setup) labSide {
	l := labSide{b: b, file: s.labFile(b)}
	l.up()
	l.down()
	return l
}

func (labSide) column() column { return withLab }

func (l labSide) up() { l.b.lab("up", l.file) }

func (l labSide) produce(topic, file string) { l.b.lab("produce", topic, file) }

func (l labSide) sql(statements string) { l.b.lab("sql", "-f", l.b.write("job.sql", statements)) }

func (l labSide) consume(topic string, count int, w io.Writer) {
	l.b.stream(l.b.command("lab", "consume", topic, "--count", strconv.Itoa(count), "--timeout", "5m"), w)
}

func (l labSide) label() string { return l.b.homeLabel() }

func (l labSide) jobs() string {
	settings := l.b.write("flink.curl", l.b.lab("connect", "flink")+"\n")
	return l.b.jobsAt(l.b.status().FlinkUI, "--config", settings)
}

func (l labSide) down() { l.b.lab("down", "--purge") }

// homeLabel is the label of the containers of all the case's labs.
func (b *bench) homeLabel() string { return "lab.home=" + b.path("labs") }

type labStatus struct{ Dir, FlinkUI string }

// status describes the case's only lab.
func (b *bench) status() labStatus {
	var status labStatus
	b.decode(b.lab("status", "--json"), &status)
	return status
}
