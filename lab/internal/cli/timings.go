package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/progress"
)

const timelineWidth = 40

// showTimings draws the phases that have ended, and marks those that the total waited for.
func showTimings(w io.Writer, ended []progress.Event, began time.Time) error {
	phases := slices.Clone(ended)
	slices.SortFunc(phases, func(x, y progress.Event) int { return x.Start.Compare(y.Start) })
	total, critical := time.Since(began), criticalPath(phases)
	column := func(d time.Duration) int { return int(timelineWidth * d / total) }
	rows := [][]string{{"PHASE", "START", "TOOK", "█ marks the critical path"}}
	for i, phase := range phases {
		block, start := "░", phase.Start.Sub(began)
		if critical[i] {
			block = "█"
		}
		bar := strings.Repeat(" ", column(start)) + strings.Repeat(block, max(1, column(phase.Took)))
		rows = append(rows, []string{phase.Title, seconds(start), seconds(phase.Took), bar})
	}
	return writeTable(w, append(rows, []string{"Total", "", seconds(total), ""}))
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2fs", d.Seconds()) }

// criticalPath goes back from the end, each time to the phase that ended last before the current one began.
func criticalPath(phases []progress.Event) map[int]bool {
	end := func(i int) time.Time { return phases[i].Start.Add(phases[i].Took) }
	path := map[int]bool{}
	for limit := time.Now(); ; {
		last := -1
		for i := range phases {
			if !path[i] && !end(i).After(limit) && (last < 0 || end(i).After(end(last))) {
				last = i
			}
		}
		if last < 0 {
			return path
		}
		path[last], limit = true, phases[last].Start
	}
}
