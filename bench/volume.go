//go:build linux

package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// transfer compares produce and consume with kcat, both on the host and through the same ports.
func transfer(b *bench) {
	file := b.orders(b.records)
	b.lab("up", "kerberos")
	b.write("kcat.conf", b.lab("connect", "kcat")+"\n")
	b.write("kcat.env", b.lab("connect", "env")+"\n")
	const kcat = ". ./kcat.env && exec kcat -q -F kcat.conf "
	tools := []struct {
		column           column
		produce, consume string
	}{
		{withLab, `exec lab produce "$0" "$1"`, `exec lab consume "$0"`},
		// kcat stops at a count, because with -e it would idle at the end.
		{byHand, kcat + `-P -t "$0" -l "$1"`, kcat + `-C -t "$0" -c ` + strconv.Itoa(b.records)},
	}
	// The first round warms the broker up, and is not recorded.
	for run := range b.runs + 1 {
		for i, tool := range tools {
			topic := fmt.Sprintf("transfer-%d-%d", run, i)
			b.lab("produce", topic)
			produce := func() { b.run("sh", "-c", tool.produce, topic, file) }
			consume := func() {
				b.requireLines(b.records, func(w io.Writer) { b.stream(b.command("sh", "-c", tool.consume, topic), w) })
			}
			if run == 0 {
				produce()
				consume()
				continue
			}
			b.time("`produce` "+amount(b.records)+" records, against kcat", tool.column, produce)
			b.time("`consume` "+amount(b.records)+" records, against kcat", tool.column, consume)
		}
		slices.Reverse(tools)
	}
}

// pipeline compares the run time of one bounded job as Flink reports it, so that neither side's clients count.
// Unchained, its records pass through network buffers, as those of a job that shuffles do.
func pipeline(factor int, unchained bool) func(*bench) {
	settings, job := "SET 'table.dml-sync' = 'true';\n", "A job"
	if unchained {
		settings, job = settings+"SET 'pipeline.operator-chaining.enabled' = 'false';", "An unchained job"
	}
	return func(b *bench) {
		count := factor * b.records
		file := b.orders(count)
		b.alternate(defaultSetup("kerberos"), func(side side) {
			side.up()
			side.produce("orders", file)
			side.sql(settings + pipelineSQL("'scan.bounded.mode' = 'latest-offset', "))
			took := b.jobDuration(side.jobs())
			b.requireLines(count, func(w io.Writer) { side.consume("doubled", count, w) })
			b.record(job+" over "+amount(count)+" records", seconds, side.column(), took.Seconds())
			side.down()
		})
	}
}

func (b *bench) jobsAt(flinkURL string, curlFlags ...string) string {
	return b.run("curl", append([]string{"-qfsS", "--noproxy", "*", flinkURL + "/jobs/overview"}, curlFlags...)...)
}

// jobDuration is how long the only job of a cluster's overview took.
func (b *bench) jobDuration(body string) time.Duration {
	if b.err != nil {
		return 0
	}
	var overview struct {
		Jobs []struct {
			State    string
			Duration int64
		}
	}
	b.decode(body, &overview)
	if len(overview.Jobs) != 1 || overview.Jobs[0].State != "FINISHED" {
		b.check(fmt.Errorf("want one finished job: %s", body))
		return 0
	}
	return time.Duration(overview.Jobs[0].Duration) * time.Millisecond
}

// verify times a scenario's exact comparison of many records, and takes lab's own peak memory.
func verify(factor int) func(*bench) {
	return func(b *bench) {
		count := factor * b.records
		b.orders(count)
		scenario := b.write("verify.yaml", `version: 1
title: Many records
lab: {preset: kerberos}
steps:
  - produce: {topic: orders, file: orders.jsonl}
  - expect: {topic: orders, file: orders.jsonl, within: 10m}
`)
		b.lab("up", "kerberos")
		for range b.runs {
			command := b.command("lab", "run", scenario, "--name", "kerberos", "--json")
			step := b.firstStep(b.output(command), "expect")
			if b.err != nil {
				return
			}
			measure := "Verify " + amount(count) + " records"
			b.record(measure, seconds, withLab, step.DurationNanos.Seconds())
			peakKibibytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
			b.record(measure+": peak memory of `lab`", mebibytes, withLab, float64(peakKibibytes)/1024)
		}
	}
}

type stepResult struct {
	Verb          string
	Start         time.Time
	DurationNanos time.Duration
}

// firstStep finds a step by its verb in the output of `lab run --json`.
func (b *bench) firstStep(output, verb string) stepResult {
	var results []struct{ Steps []stepResult }
	b.decode(output, &results)
	for _, result := range results {
		if i := slices.IndexFunc(result.Steps, func(step stepResult) bool { return step.Verb == verb }); i >= 0 {
			return result.Steps[i]
		}
	}
	b.check(fmt.Errorf("the scenario has no %s step", verb))
	return stepResult{}
}

func amount(count int) string {
	if count%1_000_000 == 0 {
		return fmt.Sprint(count/1_000_000, " million")
	}
	return fmt.Sprint(count)
}
