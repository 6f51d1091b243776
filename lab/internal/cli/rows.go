package cli

import (
	"fmt"
	"io"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/quote"
)

// inCell keeps a value from starting another column or row.
var inCell = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)

// rowPrinter prints a query's rows as they come, so its columns are separated by tabs rather than aligned.
type rowPrinter struct {
	stdout, stderr io.Writer
	mask           func(string) string
	flags          sqlFlags
	columns        []string
	// query is set for the rows of a job, and updating if it may take rows back.
	query, updating bool
	printed         int
	err             error
}

// begin names the columns on stderr, which leaves stdout to the rows.
func (p *rowPrinter) begin(columns []string) {
	p.columns = columns
	if !p.flags.asJSON {
		fmt.Fprintln(p.stderr, p.line("op", columns))
	}
}

func (p *rowPrinter) print(row flink.Row) (more bool) {
	line := p.text
	if p.flags.asJSON {
		line = p.json
	}
	_, p.err = fmt.Fprintln(p.stdout, line(row))
	p.printed++
	return p.err == nil && p.printed != p.flags.count
}

func (p *rowPrinter) text(row flink.Row) string { return p.mask(p.line(row.Kind, row.Cells())) }

// line lays out the header and the rows alike. Plans and definitions keep their line breaks.
func (p *rowPrinter) line(op string, cells []string) string {
	var columns []string
	if p.updating {
		columns = append(columns, op)
	}
	for _, cell := range cells {
		if p.query {
			cell = inCell.Replace(cell)
		}
		columns = append(columns, cell)
	}
	return strings.Join(columns, "\t")
}

func (p *rowPrinter) json(row flink.Row) string {
	members := make([]string, len(row.Fields))
	for i, field := range row.Fields {
		members[i] = quote.JSON(p.columns[i]) + ":" + string(field)
	}
	return p.mask(fmt.Sprintf(`{"op":%q,"row":{%s}}`, row.Kind, strings.Join(members, ",")))
}
