package doctor

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyALabWithNoFolderLosesItsVolumes(t *testing.T) {
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "damaged"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"deleted": true, "damaged": false, "": false, "../other": false} {
		if got := folderIsMissing(home, name); got != want {
			t.Errorf("%q: got %t", name, got)
		}
	}
}
