package doctor

import (
	"context"
	"fmt"
	"runtime"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images"
	"flinklab/lab/internal/versions"
)

const oldestEngine = "20.10"

func examineEngine(ctx context.Context) []Check {
	e, err := engine.Connect(ctx)
	if err != nil {
		return []Check{failure("engine", err)}
	}
	info, err := e.Info(ctx)
	if err != nil {
		return []Check{failure("engine", err)}
	}
	memory := checkMemory(info.Memory, availableMemory())
	checks := []Check{checkEngine(info), checkCompose(ctx, e), memory, checkImages(ctx, e)}
	// Docker Desktop's disk is inside its virtual machine, where it cannot be measured.
	if free, err := freeSpace(info.DataDir); err == nil {
		const fix = "Free some space for Docker: `docker system df` shows what takes it."
		checks = append(checks, checkSpace("disk", info.DataDir, free, fix))
	}
	return checks
}

func checkEngine(info engine.Info) Check {
	detail := fmt.Sprintf("Docker %s, %s, %d processors, at %s", info.Version, info.Arch, info.CPUs, info.Address)
	check := Check{ID: "engine", Status: Warning, Detail: detail}
	switch {
	case !versions.AtLeast(info.Version, oldestEngine):
		check.Fix = "Upgrade to Docker Engine " + oldestEngine + " or later: lab has not been run on anything older."
	case info.Arch != runtime.GOARCH:
		check.Fix = fmt.Sprintf("Install lab for %s: this one is for %s, and its labs would be emulated.",
			info.Arch, runtime.GOARCH)
	case info.CPUs < 2:
		check.Fix = "Give Docker two processors or more: on one, labs start slowly."
	default:
		check.Status = OK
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

func checkImages(ctx context.Context, e *engine.Engine) Check {
	names, err := images.All(ctx, e)
	switch {
	case err != nil:
		return failure("images", err)
	case len(names) == 0:
		const fix = "Fetch them ahead with `lab pull`, or `lab bundle load`."
		return Check{"images", Warning, "none yet, so the first lab needs the network", fix}
	}
	detail := fmt.Sprintf("%d at hand; `lab pull NAME` fetches whatever else NAME needs", len(names))
	return Check{ID: "images", Status: OK, Detail: detail}
}
