// Package doctor tells whether a machine can run labs, and clears away what interrupted commands left on it.
package doctor

import (
	"context"
	"fmt"
	"net"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

const (
	gib = 1 << 30

	oldestEngine = "20.10"
	// A default lab takes under 1 GiB at rest. The rest is for its jobs, the SQL client and the engine.
	leastMemory, goodMemory = 1.5 * gib, 3 * gib
)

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

func examineEngine(ctx context.Context) []Check {
	e, err := engine.Connect(ctx)
	if err != nil {
		return []Check{failure("engine", err)}
	}
	info, err := e.Info(ctx)
	if err != nil {
		return []Check{failure("engine", err)}
	}
	checks := []Check{checkEngine(info), checkCompose(ctx, e), checkMemory(info.Memory, availableMemory()), checkImages(ctx, e)}
	// Docker Desktop's disk is inside its virtual machine, where it cannot be measured.
	if free, err := freeSpace(info.DataDir); err == nil {
		checks = append(checks, checkSpace("disk", info.DataDir, free, "Free some space for Docker: `docker system df` shows what takes it."))
	}
	return checks
}

func checkEngine(info engine.Info) Check {
	check := Check{ID: "engine", Status: OK, Detail: fmt.Sprintf("Docker %s, %s, %d processors, at %s", info.Version, info.Arch, info.CPUs, info.Address)}
	switch {
	case !versions.AtLeast(info.Version, oldestEngine):
		check.Status, check.Fix = Warning, "Upgrade to Docker Engine "+oldestEngine+" or later: lab has not been run on anything older."
	case info.Arch != runtime.GOARCH:
		check.Status, check.Fix = Warning, fmt.Sprintf("Install lab for %s: this one is for %s, and its labs would be emulated.", info.Arch, runtime.GOARCH)
	case info.CPUs < 2:
		check.Status, check.Fix = Warning, "Give Docker two processors or more: on one, labs start slowly."
	}
	return check
}

func checkCompose(ctx context.Context, e *engine.Engine) Check {
	version, err := e.ComposeVersion(ctx)
	if err != nil {
		return failure("compose", err)
	}
	return Check{ID: "compose", Status: OK, Detail: "Docker Compose " + version}
}

// checkMemory takes 0 for an available amount that is not known.
func checkMemory(total, available int64) Check {
	check := Check{ID: "memory", Status: OK, Detail: size(total) + " for containers"}
	if available > 0 && available < total {
		check.Detail += ", " + size(available) + " of it free"
	}
	more := fmt.Sprintf("Give Docker %s of memory or more (in Docker Desktop: Settings, Resources).", size(goodMemory))
	switch {
	case total < leastMemory:
		check.Status, check.Fix = Failed, "That is too little for a lab. "+more
	case total < goodMemory:
		check.Status, check.Fix = Warning, "One small lab fits. "+more
	case available > 0 && available < leastMemory:
		check.Status, check.Fix = Warning, "Close other programs, or take down labs that you do not need: see `lab ls`."
	}
	return check
}

func availableMemory() int64 {
	meminfo, _ := os.ReadFile("/proc/meminfo") // only Linux has it
	found := regexp.MustCompile(`MemAvailable:\s+(\d+) kB`).FindSubmatch(meminfo)
	if found == nil {
		return 0
	}
	kib, _ := strconv.ParseInt(string(found[1]), 10, 64)
	return kib << 10
}

func checkImages(ctx context.Context, e *engine.Engine) Check {
	names, err := images.All(ctx, e)
	switch {
	case err != nil:
		return failure("images", err)
	case len(names) == 0:
		return Check{"images", Warning, "none yet, so the first lab needs the network", "Fetch them ahead with `lab pull`, or `lab bundle load`."}
	}
	return Check{ID: "images", Status: OK, Detail: fmt.Sprintf("%d at hand; `lab pull NAME` fetches whatever else NAME needs", len(names))}
}

func checkPorts(ui int) Check {
	if listen(ui) == nil {
		return Check{ID: "ports", Status: OK, Detail: fmt.Sprintf("127.0.0.1:%d is free for Flink's web UI", ui)}
	}
	if err := listen(0); err != nil {
		return Check{"ports", Failed, "cannot listen on 127.0.0.1: " + err.Error(), "Bring the loopback interface up, or let lab through the firewall."}
	}
	return Check{ID: "ports", Status: OK, Detail: fmt.Sprintf("127.0.0.1:%d is taken, so a new lab's web UI gets another port", ui)}
}

func listen(port int) error {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	return listener.Close()
}

func size(bytes int64) string { return fmt.Sprintf("%.1f GiB", float64(bytes)/gib) }
