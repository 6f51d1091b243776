//go:build linux

package main

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestTableGivesMediansRangesAndRatios(t *testing.T) {
	var results table
	for _, value := range []float64{9, 4, 5} {
		results.add("start", seconds, withLab, value)
	}
	for _, value := range []float64{22, 18} {
		results.add("start", seconds, byHand, value)
	}
	results.add("memory", mebibytes, byHand, 1200)
	results.add("memory", mebibytes, withLab, 600)
	results.add("help", seconds, withLab, 0.0123)
	want := `| start | 5.00 s (4.00–9.00) | 20.0 s (18.0–22.0) | 4.00× as fast | 3 |
| memory | 600 MiB | 1200 MiB | 0.50 of the size | 1 |
| help | 0.012 s |  |  | 1 |
`
	if got := results.markdown(); !strings.HasSuffix(got, "|---|\n"+want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestProportionalSizeReadsALiveProcess(t *testing.T) {
	size, err := proportionalSize(strconv.Itoa(os.Getpid()))
	if err != nil || size < 1 || size > 500 {
		t.Errorf("this test takes %v MiB, %v", size, err)
	}
}
