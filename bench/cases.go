//go:build linux

package main

type benchCase struct {
	name, about string
	measure     func(*bench)
	// byDefault cases run when none is named.
	byDefault bool
}

func allCases() []benchCase {
	const first = "from nothing to the first record, and memory: "
	plainJSON := setup{
		name: "Flink 1.18.0, Kafka 3.3.1, PLAIN", preset: "sasl-plain",
		flink: "1.18.0", kafka: "3.3.1", connector: "sql", Brokers: 1, Taskmanagers: 1,
	}
	kerberosCSV := setup{
		name: "Flink 1.17.1, 3 × Kafka 1.1.1, Kerberos", preset: "kerberos",
		flink: "1.17.1", kafka: "1.1.1", connector: "thin", Brokers: 3, Taskmanagers: 1, ZooKeeper: true,
	}
	cluster := setup{name: "`kerberos`, 3 brokers, 3 taskmanagers", preset: "kerberos", Brokers: 3, Taskmanagers: 3}
	return []benchCase{
		{"kerberos", first + "the preset", headline(defaultSetup("kerberos")), true},
		{"sasl-plain", first + "the preset", headline(defaultSetup("sasl-plain")), true},
		{"sasl-plain-json", first + "that scenario's lab", headline(plainJSON), false},
		{"kerberos-csv", first + "that scenario's lab", headline(kerberosCSV), false},
		{"cluster", first + "3 brokers and 3 taskmanagers", headline(cluster), false},
		{
			"commands", "a scenario on a running lab, the SQL prompt, down, and the commands that should be instant",
			commands, true,
		},
		{"repro", "the median of `lab repro`", repro, false},
		{"transfer", "produce and consume, against kcat", transfer, false},
		{"pipeline", "a job over many records", pipeline(1, false), false},
		{"pipeline-unchained", "the same with network buffers between its operators", pipeline(1, true), false},
		{"pipeline-10x", "the first over ten times as many", pipeline(10, false), false},
		{"verify", "a scenario's comparison of many records, and lab's memory", verify(1), false},
		{"verify-10x", "the same with ten times as many", verify(10), false},
		{"java", "a Java job from its source to its first record", javaJob, false},
		{"workshop", "a workshop's check and reset", workshop, false},
		{"bundle", "bundle save and load", bundle, false},
		{"classroom", "several Kerberos labs at once, each passing a scenario", classroom, false},
		{"first-run", "the first run with an empty cache, and sizes on disk", firstRun, false},
	}
}
