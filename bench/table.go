//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
)

type unit string

const (
	seconds   unit = "s"
	mebibytes unit = "MiB"
)

// column says whose figure a sample is.
type column string

const (
	withLab column = "lab"
	byHand  column = "by hand"
)

type row struct {
	measure string
	unit    unit
	samples map[column][]float64
}

// table holds the samples, in the order in which their measures first came.
type table []row

func (t *table) add(measure string, u unit, c column, value float64) {
	i := slices.IndexFunc(*t, func(r row) bool { return r.measure == measure && r.unit == u })
	if i < 0 {
		i, *t = len(*t), append(*t, row{measure: measure, unit: u, samples: map[column][]float64{}})
	}
	(*t)[i].samples[c] = append((*t)[i].samples[c], value)
}

func (t table) markdown() string {
	var text strings.Builder
	text.WriteString("| Measure | `lab`: median (range) | By hand: median (range) | Ratio | Runs |\n")
	text.WriteString("|---|---|---|---|---|\n")
	for _, r := range t {
		fmt.Fprintf(&text, "| %s | %s | %s | %s | %d |\n",
			r.measure, r.cell(withLab), r.cell(byHand), r.ratio(), len(r.samples[withLab]))
	}
	return text.String()
}

func (r row) cell(c column) string {
	samples := r.samples[c]
	switch len(samples) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s %s", digits(samples[0]), r.unit)
	}
	lowest, highest := digits(slices.Min(samples)), digits(slices.Max(samples))
	return fmt.Sprintf("%s %s (%s–%s)", digits(median(samples)), r.unit, lowest, highest)
}

func (r row) ratio() string {
	lab, hand := r.samples[withLab], r.samples[byHand]
	switch {
	case len(lab) == 0 || len(hand) == 0:
		return ""
	case r.unit == seconds:
		return fmt.Sprintf("%.2f× as fast", median(hand)/median(lab))
	}
	return fmt.Sprintf("%.2f of the size", median(lab)/median(hand))
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// digits formats a value with about three significant digits.
func digits(value float64) string {
	decimals := 0
	for limit := 100.0; value < limit && decimals < 3; limit /= 10 {
		decimals++
	}
	return fmt.Sprintf("%.*f", decimals, value)
}
