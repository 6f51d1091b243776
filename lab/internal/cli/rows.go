package cli

import (
	"fmt"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/quote"
)

// rowPrinter prints a query's rows as they come, so its columns are separated by tabs rather than aligned.
type rowPrinter struct {
	app     *app
	mask    func(string) string
	flags   sqlFlags
	columns []string
	printed int
	err     error
}

// begin names the columns on stderr, which leaves stdout to the rows.
func (p *rowPrinter) begin(columns []string) {
	if p.columns = columns; !p.flags.asJSON {
		fmt.Fprintln(p.app.stderr, strings.Join(columns, "\t"))
	}
}

func (p *rowPrinter) print(row flink.Row) (more bool) {
	line := p.text
	if p.flags.asJSON {
		line = p.json
	}
	_, p.err = fmt.Fprintln(p.app.stdout, line(row))
	p.printed++
	return p.err == nil && p.printed != p.flags.count
}

// text marks the rows that are not plain inserts with their kind of change.
func (p *rowPrinter) text(row flink.Row) string {
	line := strings.Join(row.Cells(), "\t")
	if row.Kind != "+I" {
		line = row.Kind + "\t" + line
	}
	return p.mask(line)
}

func (p *rowPrinter) json(row flink.Row) string {
	members := make([]string, len(row.Fields))
	for i, field := range row.Fields {
		members[i] = quote.JSON(p.columns[i]) + ":" + string(field)
	}
	return p.mask(fmt.Sprintf(`{"op":%q,"row":{%s}}`, row.Kind, strings.Join(members, ",")))
}
