package sqltext

import (
	"slices"
	"sort"
	"strings"
)

// The kind of a quoted piece is its quote character. These are the other kinds.
const (
	code    = 'c'
	comment = '-'
)

// piece is a comment or a quoted text of some SQL, with its delimiters.
type piece struct {
	from, to int
	kind     byte
}

type pieceList []piece

// pieces returns the comments and quoted texts of some SQL. One that is never closed runs to the end of the text.
func pieces(sql string) (list pieceList) {
	for at := 0; at < len(sql); {
		length, _ := measure(sql[at:])
		if length < 0 {
			length = len(sql) - at
		}
		switch first := sql[at]; {
		case first == '\'' || first == '"' || first == '`':
			list = append(list, piece{at, at + length, first})
		case (first == '-' || first == '/') && length > 1:
			list = append(list, piece{at, at + length, comment})
		}
		at += length
	}
	return list
}

func (l pieceList) kindAt(at int) byte {
	if i := sort.Search(len(l), func(i int) bool { return l[i].to > at }); i < len(l) && l[i].from <= at {
		return l[i].kind
	}
	return code
}

// WithoutComments drops a statement's comments, which may hold anything. Hints stay, and so do the lines' numbers.
func WithoutComments(sql string) string {
	var out strings.Builder
	copied := 0
	for _, p := range pieces(sql) {
		if p.kind != comment {
			continue
		}
		out.WriteString(strings.TrimRight(sql[copied:p.from], " \t"))
		out.WriteString(strings.Repeat("\n", strings.Count(sql[p.from:p.to], "\n")))
		copied = p.to
		if copied < len(sql) && strings.IndexByte(" \t\r\n", sql[copied]) < 0 {
			out.WriteByte(' ') // the comment separated two words
		}
	}
	return out.String() + sql[copied:]
}

// inSQL searches statements that are to run again, and so leaves the names of tables and columns alone.
func inSQL(sql string, known *Secrets) *finder {
	f, list := known.repeats(inText(sql)), pieces(sql)
	if !bareSet().MatchString(sql) {
		f.found = slices.DeleteFunc(f.found, func(s secret) bool {
			kind := list.kindAt(s.from)
			return kind == code || (kind == '`' && s.name == "")
		})
	}
	f.optionLists(func(at int) bool { return list.kindAt(at) == code })
	return f
}
