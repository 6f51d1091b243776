//go:build linux

package main

import "strings"

// headline times one record from nothing running, through Kafka, Flink SQL and Kafka again.
func headline(s setup) func(*bench) {
	return func(b *bench) {
		order := b.orders(1)
		b.alternate(s, func(side side) {
			b.time(s.name+": from nothing to the first record", side.column(), func() {
				var record strings.Builder
				side.up()
				side.produce("orders", order)
				side.sql(pipelineSQL(""))
				side.consume("doubled", 1, &record)
				b.require(record.String() == firstDoubled+"\n", "%s read back %q", side.column(), &record)
			})
			b.record(s.name+": memory", mebibytes, side.column(), b.memory(side.label()))
			side.down()
		})
	}
}
