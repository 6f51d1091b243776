package sqltext

import "flinklab/lab/internal/problem"

// Statement is one statement of a script.
type Statement struct {
	// Text has neither the final semicolon nor the comments around the statement.
	Text string
	// Line is where Text begins in the script, from 1.
	Line int
}

// Split returns the statements of a script. The last one needs no semicolon.
// A statement set is one statement; the SQL client's form of it, "BEGIN
// STATEMENT SET; ...; END", comes back as "EXECUTE STATEMENT SET BEGIN ...; END".
func Split(script string) ([]Statement, error) {
	s := splitter{script: script}
	for next, err := range tokens(script) {
		if err != nil {
			return nil, err
		}
		s.take(next)
	}
	s.take(token{text: ";", start: len(script)})
	if s.inSet {
		return nil, &Error{s.line, problem.Input("this statement set has no END").
			Try("End each INSERT with a semicolon, and the set with END;")}
	}
	return s.statements, nil
}

type splitter struct {
	script     string
	statements []Statement
	unfinished
}

// unfinished is the statement that is being read.
type unfinished struct {
	prefix string // stands for the script's text before start
	start  int
	line   int
	count  int
	recent [3]token // the newest is last
	inSet  bool
}

func (s *splitter) take(next token) {
	switch {
	case s.inSet:
		// The END of a CASE never comes straight after a semicolon.
		endsSet := next.is("END") && (s.after(";") || s.after("SET", "BEGIN"))
		s.inSet = !endsSet
	case next.is(";") && s.count == 3 && s.after("BEGIN", "STATEMENT", "SET"):
		s.inSet, s.prefix, s.start = true, "EXECUTE STATEMENT SET BEGIN", next.end()
	case next.is(";"):
		s.finish()
		return
	case next.is("BEGIN") && s.after("STATEMENT", "SET"):
		s.inSet = true
	case s.count == 0:
		s.start, s.line = next.start, next.line
	}
	s.recent = [3]token{s.recent[1], s.recent[2], next}
	s.count++
}

// after reports whether the statement so far ends with these words.
func (s *splitter) after(words ...string) bool {
	for i, recent := range s.recent[len(s.recent)-len(words):] {
		if !recent.is(words[i]) {
			return false
		}
	}
	return true
}

func (s *splitter) finish() {
	if s.count > 0 {
		text := s.script[s.start:s.recent[2].end()]
		if s.prefix != "" && span(text, inWord) > 0 {
			text = " " + text
		}
		s.statements = append(s.statements, Statement{Text: s.prefix + text, Line: s.line})
	}
	s.unfinished = unfinished{}
}
