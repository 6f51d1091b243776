// Package doctor tells whether a machine can run labs, and clears away what interrupted commands left on it.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const gib = 1 << 30

// Status is the verdict of a check.
type Status string

// The verdicts. Only Failed keeps labs from running.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Check is one finding, with what to change if it is not OK.
type Check struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is all findings.
type Report struct {
	Ready  bool    `json:"ready"`
	Checks []Check `json:"checks"`
}

// Examine checks the machine. It uses no network and starts no container.
func Examine(ctx context.Context) Report {
	checks := examineEngine(ctx)
	home, err := workdir.Home()
	checks = append(checks, checkFolder("labs", "LAB_HOME", home, err))
	if c, err := cache.Open(); err != nil {
		checks = append(checks, failure("cache", err))
	} else {
		checks = append(checks, checkFolder("cache", "LAB_CACHE", c.Dir(), nil))
	}
	checks = append(checks, checkPorts(stack.UIPort))
	return Report{Checks: checks, Ready: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Failed })}
}

func failure(id string, err error) Check {
	return Check{ID: id, Status: Failed, Detail: err.Error(), Fix: problem.Of(err).Next}
}

func size(bytes int64) string { return fmt.Sprintf("%.1f GiB", float64(bytes)/gib) }
