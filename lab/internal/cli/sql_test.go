package cli

import (
	"slices"
	"strings"
	"testing"
)

func TestStatementsKeepTheOrderTyped(t *testing.T) {
	command := newSQLCommand(&environment{})
	if err := command.ParseFlags([]string{"-e", "SELECT 1, 2", "-f", "-", "--execute", "SELECT 4"}); err != nil {
		t.Fatal(err)
	}
	scripts := *command.Flag("file").Value.(scriptFlag).scripts
	statements, err := readStatements(strings.NewReader("SELECT 3"), sqlFlags{scripts: scripts})
	var texts []string
	for _, s := range statements {
		texts = append(texts, s.Text)
	}
	if want := []string{"SELECT 1, 2", "SELECT 3", "SELECT 4"}; err != nil || !slices.Equal(texts, want) {
		t.Errorf("got %q, %v; want %q", texts, err, want)
	}
}
