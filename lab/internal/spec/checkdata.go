package spec

import "flinklab/lab/internal/problem"

func (c *stepChecker) produce(produce *Produce) {
	c.Report(&produce.Topic, CheckTopic(produce.Topic))
	c.oneOf(produce, "produce", "file", "records", "generate")
	if produce.Partitions != 0 || c.given(&produce.Partitions) {
		c.count(&produce.Partitions, "partitions", 1, maxPartitions)
	}
}

func (c *stepChecker) expect(expect *Expect) {
	c.Report(&expect.Topic, CheckTopic(expect.Topic))
	c.oneOf(expect, "expect", "file", "records", "generate")
	c.within(&expect.Within)
	c.settle(&expect.Settle)
	if expect.Upsert && expect.Ordered {
		c.Report(&expect.Ordered, problem.Input("an upsert topic is compared by its final state, which has no order").Try("Remove ordered or upsert."))
	}
}
