package explain

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	docsPage   = "../../../docs/errors.md"
	docsMarker = "<!-- Everything below is generated from scenarios/errors. -->\n"
)

// catalogueDocs lists the entries under their error texts. Entries with the same text share a heading.
func catalogueDocs(catalogue *Catalogue) string {
	var texts []string
	byText := map[string][]*Entry{}
	for _, entry := range catalogue.Entries {
		if byText[entry.Error] == nil {
			texts = append(texts, entry.Error)
		}
		byText[entry.Error] = append(byText[entry.Error], entry)
	}
	var page strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&page, "\n### `%s`\n", text)
		for _, entry := range byText[text] {
			fmt.Fprintf(&page, "\n**%s.** %s\n\n", entry.Title, entry.Cause)
			if entry.Check != "" {
				fmt.Fprintf(&page, "- Check: %s\n", entry.Check)
			}
			fmt.Fprintf(&page, "- Fix: %s\n- See it: `lab repro %s`\n", entry.Fix, entry.ID)
		}
	}
	return page.String()
}

func TestDocsListTheCatalogue(t *testing.T) {
	catalogue, err := shipped()
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(docsPage)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(page), docsMarker)
	want := written + docsMarker + catalogueDocs(catalogue)
	switch {
	case os.Getenv("LAB_UPDATE") != "":
		if err := os.WriteFile(docsPage, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	case string(page) != want:
		t.Error("docs/errors.md is out of date: run LAB_UPDATE=1 go test ./lab/internal/explain")
	}
}
