//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFullTheManualsFirstPipeline(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	page, err := os.ReadFile(filepath.Join(os.Getenv("REPO"), "docs", "commands.md"))
	s.Check(err)
	_, example, _ := strings.Cut(string(page), "## A first pipeline\n\n```sh\n")
	example, _, _ = strings.Cut(example, "```")
	if output := s.Run("bash", "-euo", "pipefail", "-c", example); !strings.HasSuffix(output, "\n{\"id\":2}\n") {
		t.Errorf("the example printed:\n%s", output)
	}
	s.Gone()
}
