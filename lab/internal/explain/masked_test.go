package explain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flinklab/lab/internal/sqltext"
)

// The worst secrets for a verdict are the words of the error itself.
func TestMaskingChangesNoVerdict(t *testing.T) {
	catalogue, err := shipped()
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range catalogue.Entries {
		log, err := os.ReadFile(filepath.Join("testdata", entry.ID+".log"))
		if err != nil {
			t.Fatal(err)
		}
		secrets := &sqltext.Secrets{Public: Mentions}
		secrets.Learn(append(strings.Fields(entry.Error), "password", "Authentication", "localhost")...)
		var byLine strings.Builder
		for line := range strings.Lines(string(log)) {
			byLine.WriteString(secrets.Mask(line))
		}
		want := verdict(explained(t, string(log)))
		for _, masked := range []string{secrets.Mask(string(log)), byLine.String()} {
			if got := verdict(explained(t, masked)); got != want {
				t.Errorf("%s: got %q, want %q", entry.ID, got, want)
			}
		}
		if got := secrets.Mask(entry.Error); got != entry.Error {
			t.Errorf("%s: its error became %s", entry.ID, got)
		}
	}
}

func TestEvidenceHidesWhatALineNearbyGivesAsAnOption(t *testing.T) {
	log := "'licence'='hunter22'\nhunter22 and x://a:b@h got: Authentication failed: Invalid username or password\n"
	want := "****** and x://******@h got: Authentication failed: Invalid username or password"
	if got := explained(t, log).Causes[0].Evidence[0].Text; got != want {
		t.Errorf("got %s", got)
	}
}
