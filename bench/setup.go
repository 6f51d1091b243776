//go:build linux

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// setup is a stack that both lab and the baseline can run. An empty version is lab's default.
type setup struct {
	name, preset, flink, kafka, connector string

	Brokers, Taskmanagers int
	ZooKeeper             bool
}

// slots is the same on both sides, since it sizes the taskmanager's work.
const slots = 32

func defaultSetup(preset string) setup {
	return setup{name: "`" + preset + "`", preset: preset, Brokers: 1, Taskmanagers: 1}
}

// labFile writes the setup as a lab file, and returns its path.
func (s setup) labFile(b *bench) string {
	type section map[string]any
	flink, kafka := section{"taskmanagers": s.Taskmanagers, "slots": slots}, section{"brokers": s.Brokers}
	if s.flink != "" {
		flink["version"], flink["connector"], kafka["version"] = s.flink, s.connector, s.kafka
	}
	file, err := json.Marshal(section{"version": 1, "preset": s.preset, "flink": flink, "kafka": kafka})
	b.check(err)
	return b.write("bench.yaml", string(file))
}

// side is one way to run a setup: with lab, or by hand.
type side interface {
	column() column
	up()
	produce(topic, file string)
	// sql runs statements in which ${kafka} stands for the connection's options.
	sql(statements string)
	consume(topic string, count int, w io.Writer)
	// label is one that the side's containers have, and no others.
	label() string
	// jobs returns the page /jobs/overview of Flink's REST API.
	jobs() string
	// down leaves nothing, so that each run starts from nothing.
	down()
}

// alternate measures both sides, and swaps which goes first after each run.
func (b *bench) alternate(s setup, measure func(side)) {
	lab := newLabSide(b, s)
	sides := []side{lab, newBaseline(b, s, lab.file)}
	for run := range b.runs {
		measure(sides[run%2])
		measure(sides[1-run%2])
	}
}

// pipelineSQL doubles each order's amount, so that a record that comes out has been through Flink.
func pipelineSQL(sourceOptions string) string {
	return fmt.Sprintf(`
CREATE TABLE orders (id BIGINT, item STRING, amount BIGINT) WITH (
  'connector' = 'kafka', 'topic' = 'orders', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset', %s${kafka});
CREATE TABLE doubled (id BIGINT, item STRING, amount BIGINT) WITH (
  'connector' = 'kafka', 'topic' = 'doubled', 'format' = 'json', ${kafka});
INSERT INTO doubled SELECT id, item, amount * 2 FROM orders;
`, sourceOptions)
}

// firstDoubled is what pipelineSQL makes of the first of the orders.
const firstDoubled = `{"id":1,"item":"item-1","amount":2}`

// orders writes a file of count different records, and returns its path.
func (b *bench) orders(count int) string {
	path := b.path("orders.jsonl")
	file, err := os.Create(path)
	b.check(err)
	if err != nil {
		return path
	}
	w := bufio.NewWriter(file)
	for id := 1; id <= count; id++ {
		fmt.Fprintf(w, `{"id":%d,"item":"item-%d","amount":%d}`+"\n", id, id%1000, id%97)
	}
	b.check(errors.Join(w.Flush(), file.Close()))
	return path
}

// lineCount is a writer that counts lines.
type lineCount int

func (n *lineCount) Write(p []byte) (int, error) {
	*n += lineCount(bytes.Count(p, []byte{'\n'}))
	return len(p), nil
}

// requireLines checks that read writes exactly count lines.
func (b *bench) requireLines(count int, read func(io.Writer)) {
	var lines lineCount
	read(&lines)
	b.require(int(lines) == count, "read %d records, not %d", lines, count)
}

func (b *bench) decode(text string, value any) {
	b.check(json.NewDecoder(strings.NewReader(text)).Decode(value))
}
