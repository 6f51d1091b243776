package records

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxFields is how far into a record a diff looks for the fields that differ.
	maxFields      = 200
	maxDifferences = 5
	// minSimilarity is how similar two records must be, from 0 to 1, for a diff to show them as a pair.
	minSimilarity = 0.5
	// excerptLead is how much of a long text is shown before the place where it differs.
	excerptLead = 20
	absent      = "nothing"
)

// similarRecord is an unexpected record that is similar to a missing one.
type similarRecord struct {
	*sample
	missing     *sample
	similarity  float64
	differences []difference
}

// pair matches each missing record with the most similar unexpected one. The most similar pairs are chosen first.
func (c *Comparison) pair(missing, unexpected []*sample) map[*sample]similarRecord {
	wanted := make([][]field, len(missing))
	for i, s := range missing {
		wanted[i] = c.digests.fields(&s.Record, s.given)
	}
	var candidates []similarRecord
	for _, other := range unexpected {
		got := map[parts][]field{}
		for i, s := range missing {
			if got[s.given] == nil {
				got[s.given] = c.digests.fields(&other.Record, s.given)
			}
			similarity, differences := compareFields(wanted[i], got[s.given])
			if similarity >= minSimilarity || len(missing) == 1 && len(unexpected) == 1 && similarity > 0 {
				candidates = append(candidates, similarRecord{other, s, similarity, differences})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b similarRecord) int { return cmp.Compare(b.similarity, a.similarity) })
	pairs, taken := map[*sample]similarRecord{}, map[*sample]bool{}
	for _, candidate := range candidates {
		if !taken[candidate.missing] && !taken[candidate.sample] {
			pairs[candidate.missing] = candidate
			taken[candidate.missing], taken[candidate.sample] = true, true
		}
	}
	return pairs
}

// fields splits the compared parts of a record.
func (d *digester) fields(r *Record, compared parts) (fields []field) {
	if compared.has(keyPart) {
		key := string(r.Key)
		if normal, ok := d.keys(compared).normalize(nil, r.Key); ok && looksLikeJSON(r.Key) {
			key = string(normal)
		}
		fields = append(fields, field{"key", cmp.Or(key, showData(r.Key))})
	}
	if normal, ok := d.values.normalize(nil, r.Value); ok && r.Value != nil && compared.has(valuePart) {
		fields = append(fields, d.values.fields(normal)...)
	} else if compared.has(valuePart) {
		fields = append(fields, field{"", quoteData(r.Value)})
	}
	if compared.has(headersPart) {
		for _, header := range sortedHeaders(r.Headers)[:min(len(r.Headers), maxFields)] {
			fields = append(fields, field{"header " + clip(header.Name), quoteData(header.Value)})
		}
	}
	if compared.has(timestampPart) {
		fields = append(fields, field{"timestamp", strconv.FormatInt(r.Timestamp.UnixMilli(), 10)})
	}
	if compared.has(partitionPart) {
		fields = append(fields, field{"partition", strconv.Itoa(r.Partition)})
	}
	if compared.has(offsetPart) {
		fields = append(fields, field{"offset", strconv.FormatInt(r.Offset, 10)})
	}
	return fields
}

func quoteData(data []byte) string {
	if data == nil {
		return "null"
	}
	return `"` + string(data) + `"`
}

// compareFields returns the share of the fields that agree, and the first few that do not.
func compareFields(wanted, got []field) (similarity float64, differences []difference) {
	total := max(len(wanted), len(got), 1)
	got = slices.Clone(got)
	differ := func(name, want, have string) {
		if len(differences) < maxDifferences {
			differences = append(differences, difference{name: name, want: want, got: have})
		}
	}
	for _, want := range wanted {
		i := slices.IndexFunc(got, func(f field) bool { return f.name == want.name })
		switch {
		case i < 0:
			differ(want.name, want.value, absent)
			continue
		case got[i].value == want.value:
			similarity++
		default:
			differ(want.name, want.value, got[i].value)
			if want.name == "" {
				similarity += textSimilarity(want.value, got[i].value)
			}
		}
		got = slices.Delete(got, i, i+1)
	}
	for _, extra := range got {
		differ(extra.name, absent, extra.value)
	}
	return similarity / float64(total), differences
}

func describe(name, want, got string) string {
	if from := commonPrefix(want, got) - excerptLead; from > 0 && max(len(want), len(got)) > maxWidth/4 {
		from = runeStart(want, from)
		want, got = "..."+want[from:], "..."+got[from:]
	}
	want, got = excerpt(want), excerpt(got)
	if want != got && norm.NFC.String(want) == norm.NFC.String(got) {
		// They look the same: one has é, and the other e with an accent.
		want, got = inASCII(want), inASCII(got)
	}
	return visible(fmt.Sprintf("%s: expected %s, got %s", cmp.Or(name, "value"), want, got))
}

func excerpt(text string) string {
	if len(text) <= maxWidth/3 {
		return text
	}
	return text[:runeStart(text, maxWidth/3)] + "..."
}

// textSimilarity returns the fraction of two quoted texts that is their common prefix and suffix.
func textSimilarity(a, b string) float64 {
	const quotes = 2
	longest, common := max(len(a), len(b)), commonPrefix(a, b)
	for end := 1; common < min(len(a), len(b)) && a[len(a)-end] == b[len(b)-end]; end++ {
		common++
	}
	return float64(max(common-quotes, 0)) / float64(max(longest-quotes, 1))
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func inASCII(text string) string {
	quoted := strconv.QuoteToASCII(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}
