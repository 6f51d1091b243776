package doctor

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
)

// A default lab takes under 1 GiB at rest. The rest is for its jobs, the SQL client and the engine.
const leastMemory, goodMemory = 1.5 * gib, 3 * gib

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
