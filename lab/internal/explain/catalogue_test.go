package explain

import (
	"strings"
	"testing"
	"testing/fstest"
)

const entryText = "title: T\nerror: E\ncause: C\nfix: F\n"

func catalogueOf(entry string) (*Catalogue, error) {
	return Load(fstest.MapFS{symptomsFile: {Data: []byte("{}")}, "new/" + entryFile: {Data: []byte(entry)}})
}

func TestAFolderAddsAnEntry(t *testing.T) {
	catalogue, err := catalogueOf(entryText + `signs: [{text: ["the flux {capacitor|valve} # is * too hot"]}]`)
	if err != nil {
		t.Fatal(err)
	}
	for log, want := range map[string]string{
		"The flux valve 12 is far too hot":                                 "new",
		"The flux capacitor 1 is too hot":                                  "new",
		"The flux valve is too hot":                                        "",
		"The flux valve 1 is " + strings.Repeat("far", maxGap) + "too hot": "",
	} {
		if report, _ := catalogue.Explain(t.Context(), strings.NewReader(log)); verdict(report) != want {
			t.Errorf("%q: got %q", log, verdict(report))
		}
	}
}

func TestFaultyEntriesAreRefused(t *testing.T) {
	const signs = "signs: [{text: [long enough]}]\n"
	for entry, want := range map[string]string{
		signs:                                  "are required",
		entryText:                              "no sign",
		entryText + signs + "colour: red":      "colour",
		entryText + signs + "hides: [other]":   `unknown error "other"`,
		entryText + "shares: [gone]\ncheck: K": `no symptom "gone"`,
		entryText + "signs: [{text: [short]}]": "8 or more",
		entryText + "signs: [{text: [long enough], means: maybe}]":   `not "maybe"`,
		entryText + "signs: [{text: [long enough], means: symptom}]": "needs a check",
		entryText + "signs: [{text: [long enough], within: 9999}]":   "within must",
	} {
		_, err := catalogueOf(entry)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "new/entry.yaml") {
			t.Errorf("%q: got %v, want %q", entry, err, want)
		}
	}
}
