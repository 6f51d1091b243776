package explain

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func eachLine(log, before, after string) string {
	return before + strings.ReplaceAll(log, "\n", after+"\n"+before)
}

func fold(log string, width int) string {
	var folded []string
	for line := range strings.SplitSeq(log, "\n") {
		for piece := range slices.Chunk([]byte(line), width) {
			folded = append(folded, string(piece))
		}
	}
	return strings.Join(folded, "\n")
}

func asJSON(log string) string {
	quoted, _ := json.Marshal(log)
	return string(quoted)
}

const composePrefix = "\x1b[36mflink-jobmanager-1  |\x1b[0m "

// pastings are the ways in which a log is changed on its way to lab explain.
var pastings = map[string]func(string) string{
	"as logged":    func(log string) string { return log },
	"CRLF":         func(log string) string { return eachLine(log, "", "\r") },
	"one line":     func(log string) string { return strings.ReplaceAll(log, "\n", " ") },
	"upper case":   strings.ToUpper,
	"wrapped":      func(log string) string { return fold(log, 37) },
	"compose":      func(log string) string { return eachLine(fold(log, 61), composePrefix, "") },
	"CI":           func(log string) string { return eachLine(fold(log, 80), "2027-01-02T08:15:00.1234567Z ", "") },
	"kubectl":      func(log string) string { return eachLine(fold(log, 53), "[pod/flink-0/main] ", "") },
	"quoted":       func(log string) string { return eachLine(fold(log, 72), "> ", "") },
	"coloured":     func(log string) string { return strings.ReplaceAll(log, " ", "\x1b[0m \x1b[1;31m") },
	"JSON":         func(log string) string { return asJSON(fold(log, 45)) },
	"JSON twice":   func(log string) string { return asJSON(asJSON(log)) },
	"HTML":         html.EscapeString,
	"smart quotes": func(log string) string { return strings.ReplaceAll(log, "'", "’") },
}

// The logs in testdata are excerpts of each entry's own run; TestFullErrors writes them.
func TestOwnLogsAsPasted(t *testing.T) {
	catalogue, _ := shipped()
	for _, entry := range catalogue.Entries {
		log, err := os.ReadFile(filepath.Join("testdata", entry.ID+".log"))
		if err != nil {
			t.Error(err)
			continue
		}
		for name, paste := range pastings {
			if causes := explained(t, paste(string(log))).Causes; len(causes) == 0 || causes[0].ID != entry.ID {
				t.Errorf("%s, %s: got %q", entry.ID, name, verdict(Report{Causes: causes}))
			}
		}
	}
}
