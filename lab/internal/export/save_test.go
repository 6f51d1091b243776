package export

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedSaveTakesBackOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	err := save(dir, map[string][]byte{"a": nil, "jars/b": nil, "jars/c": nil, "mine": nil, "d": nil})
	if left, _ := os.ReadDir(dir); err == nil || len(left) != 1 || left[0].Name() != "mine" {
		t.Errorf("got %v, and %v is left", err, left)
	}
}
