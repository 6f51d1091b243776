package runner

import (
	"context"
	"crypto/rand"
	"strings"

	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// ownLab is a new lab for one scenario.
type ownLab struct {
	host    *stack.Host
	options Options
}

func (*ownLab) title() string { return "Start the lab" }

func (o *ownLab) enter(ctx context.Context, scenario *Scenario) (*stack.Lab, error) {
	options := stack.UpOptions{Stock: o.options.Stock, Temporary: !o.options.Keep}
	return o.host.Up(ctx, TemporaryName(scenario.ID), scenario.Lab, options)
}

func (*ownLab) leave(ctx context.Context, run *Attached) error {
	run.sql.close(ctx)
	return run.lab.Purge(ctx)
}

// TemporaryName returns a name for a lab that begins like id, and that no other lab has.
func TemporaryName(id string) string {
	const prefixLength, suffixLength = 24, 6
	prefix := workdir.NameFrom(id)
	prefix = strings.TrimRight(prefix[:min(len(prefix), prefixLength)], "-")
	return prefix + "-" + strings.ToLower(rand.Text()[:suffixLength])
}
