package doctor

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"flinklab/lab/internal/engine"
)

func TestVerdicts(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		check Check
		want  Status
	}{
		{checkMemory(1*gib, 0), Failed},
		{checkMemory(2*gib, 0), Warning},
		{checkMemory(16*gib, 1*gib), Warning},
		{checkMemory(4*gib, 0), OK},
		{checkSpace("disk", "/", 1*gib, "free some"), Failed},
		{checkSpace("disk", "/", 3*gib, "free some"), Warning},
		{checkSpace("disk", "/", 9*gib, "free some"), OK},
		{checkFolder("labs", "LAB_HOME", filepath.Join(file, "labs"), nil), Failed},
		{checkEngine(engine.Info{Version: "19.03.5", Arch: runtime.GOARCH, CPUs: 4}), Warning},
		{checkEngine(engine.Info{Version: "28.1.0", Arch: "other", CPUs: 4}), Warning},
		{checkEngine(engine.Info{Version: "20.10.24+dfsg1", Arch: runtime.GOARCH, CPUs: 2}), OK},
	} {
		if c.check.Status != c.want || (c.check.Fix == "") != (c.want == OK) {
			t.Errorf("want %s, got %+v", c.want, c.check)
		}
	}
}

func TestATakenPortIsNoObstacle(t *testing.T) {
	taken, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	check := checkPorts(taken.Addr().(*net.TCPAddr).Port)
	if check.Status != OK || !strings.Contains(check.Detail, "is taken") {
		t.Errorf("got %+v", check)
	}
}
