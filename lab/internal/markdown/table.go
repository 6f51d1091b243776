package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

const columnGap = "  "

// table puts columns side by side, and wraps the cells of the widest ones until the table fits.
func (r renderer) table(table ast.Node, width int) []string {
	var rows [][][]span
	style := bold
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells [][]span
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, r.spans(cell, style))
		}
		rows, style = append(rows, cells), plain
	}
	widths := r.columnWidths(rows, width-len(columnGap)*len(rows[0]))
	var rule strings.Builder
	for _, width := range widths {
		rule.WriteString(columnGap + strings.Repeat("─", width))
	}
	lines := append(r.row(rows[0], widths), r.paint(faint, rule.String()))
	for _, row := range rows[1:] {
		lines = append(lines, r.row(row, widths)...)
	}
	return lines
}

// columnWidths never makes a column narrower than its longest word.
func (r renderer) columnWidths(rows [][][]span, room int) []int {
	widths, least := r.measure(rows, room), r.measure(rows, 1)
	excess := -room
	slack := make([]int, len(widths))
	for i := range widths {
		excess, slack[i] = excess+widths[i], widths[i]-least[i]
	}
	for ; excess > 0 && slices.Max(slack) > 0; excess-- {
		roomiest := slices.Index(slack, slices.Max(slack))
		widths[roomiest]--
		slack[roomiest]--
	}
	return widths
}

// measure returns how wide each column is when its cells are wrapped at limit.
func (r renderer) measure(rows [][][]span, limit int) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			for _, line := range r.wrap(cell, limit) {
				widths[i] = max(widths[i], line.width)
			}
		}
	}
	return widths
}

func (r renderer) row(cells [][]span, widths []int) []string {
	var lines []piece
	column := 0
	for i, cell := range cells {
		column += len(columnGap)
		for n, text := range r.wrap(cell, widths[i]) {
			if n == len(lines) {
				lines = append(lines, piece{})
			}
			gap := max(column-lines[n].width, 1)
			lines[n] = lines[n].plus(piece{strings.Repeat(" ", gap), gap}).plus(text)
		}
		column += widths[i]
	}
	return texts(lines)
}
