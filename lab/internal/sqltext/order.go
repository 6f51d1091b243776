package sqltext

// FinalOrder returns the ORDER BY clause that a query ends with, or "". A clause that is
// followed by a limit does not count, because that one keeps its effect in a subquery.
func FinalOrder(query string) string {
	var all []token
	for t, err := range tokens(query) {
		if err != nil {
			return ""
		}
		all = append(all, t)
	}
	for len(all) > 2 && enclosesAll(all) {
		all = all[1 : len(all)-1]
	}
	clause, depth := "", 0
	for i, t := range all {
		depth += nesting(t)
		switch {
		case depth > 0:
		case t.is("ORDER") && i+1 < len(all) && all[i+1].is("BY"):
			clause = query[t.start:all[len(all)-1].end()]
		case t.is("LIMIT") || t.is("FETCH") || t.is("OFFSET"):
			clause = ""
		}
	}
	return clause
}

// enclosesAll reports whether the first token is a parenthesis that only the last one closes.
func enclosesAll(all []token) bool {
	depth := 0
	for _, t := range all[:len(all)-1] {
		depth += nesting(t)
		if depth == 0 {
			return false
		}
	}
	return true
}

func nesting(t token) int {
	switch t.text {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}
