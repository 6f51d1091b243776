package runner

import (
	"strings"
	"testing"

	"flinklab/lab/internal/jobfiles"
)

func TestARunDeletesOnlyWhatItsJobsWrote(t *testing.T) {
	const part = "part-0b0e3c1a-7d2f-4c55-9a3e-5f6f0c1d2e3f-0-0"
	own, other := strings.Repeat("a", 32), strings.Repeat("b", 32)
	files := &dataFiles{before: map[string]bool{"out": true, "out/mine.csv": true}, outputs: []string{"out"}}
	stay, remove, aside := jobfiles.Stay, jobfiles.Delete, jobfiles.MoveAside
	for name, want := range map[string][2]jobfiles.Action{ // alone, and beside another job
		"out/mine.csv":      {stay, stay},
		"out/day=1/" + part: {remove, remove},
		"out/." + part + ".inprogress." + part[5:41]:         {remove, remove},
		"out/" + part + ".bak":                               {aside, aside},
		"out/new.csv":                                        {aside, aside},
		"outer/" + part:                                      {aside, stay},
		"checkpoints/" + own + "/chk-1/state":                {remove, remove},
		"checkpoints/" + other + "/chk-1/x":                  {stay, stay},
		"elsewhere/" + other + "/chk-1/x":                    {stay, stay},
		"savepoints/savepoint-aaaaaa-0123456789ab/_metadata": {remove, remove},
		"savepoints/savepoint-bbbbbb-0123456789ab/_metadata": {stay, stay},
		"savepoints/from-production/_metadata":               {stay, stay},
	} {
		for i, alone := range []bool{true, false} {
			jobs := jobsOfRun{own: []string{own}, shortLived: []string{own, other}, alone: alone}
			if got := files.action(jobfiles.File{Name: name}, jobs); got != want[i] {
				t.Errorf("%s, alone %v: got action %d, want %d", name, alone, got, want[i])
			}
		}
		if got := files.action(jobfiles.File{Name: name}, jobsOfRun{alone: true}); got != stay {
			t.Errorf("%s: got action %d from a run without jobs", name, got)
		}
	}
}
