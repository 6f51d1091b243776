package spec

import (
	"encoding/json"
	"errors"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
)

func (c *stepChecker) sql(sql *SQL) {
	c.oneOf(sql, "sql", "text", "file")
	c.script(&sql.Script)
	c.from(&sql.From)
}

func (c *stepChecker) query(query *Query) {
	c.oneOf(&query.SQL, "sql", "text", "file")
	c.script(&query.SQL)
	c.within(&query.Within)
	c.settle(&query.Settle)
	for i, row := range query.Rows {
		if query.Changelog && !startsWithKind(row) {
			c.Report(&query.Rows, problem.Input("row %d of a changelog must start with +I, -U, +U or -D", i+1))
		}
	}
}

func startsWithKind(row string) bool {
	var values []json.RawMessage
	return json.Unmarshal([]byte(row), &values) == nil && len(values) > 0 &&
		slices.Contains([]string{`"+I"`, `"-U"`, `"+U"`, `"-D"`}, string(values[0]))
}

// script splits a step's SQL, so that an open quote or a ${name} with no value shows before anything starts.
func (c *stepChecker) script(script *Script) {
	text, start, ok := c.scriptText(script)
	if !ok {
		return
	}
	statements, err := sqltext.Split(text)
	if err == nil {
		_, err = sqltext.Expand(text, map[string]string{"kafka": ""})
	}
	if err == nil {
		_, err = sqltext.FillSQL(text) // the values go in when a statement runs, and so stay out of reports
	}
	if fault, ok := errors.AsType[*sqltext.Error](err); ok {
		start.Line, err = start.Line+fault.Line-1, fault.Err
	}
	if err != nil {
		c.reportAt(start, err)
		return
	}
	if len(statements) == 0 {
		c.reportAt(start, problem.Input("the SQL holds no statement"))
	}
	script.Statements = nil
	for _, statement := range statements {
		at := Position{start.File, start.Line + statement.Line - 1}
		script.Statements = append(script.Statements, Statement{Text: statement.Text, At: at})
	}
}

// scriptText returns a script's SQL, and where its first line is.
func (c *stepChecker) scriptText(script *Script) (text string, start Position, ok bool) {
	if !script.File.found() {
		return script.Text, c.textStart(&script.Text), script.Text != ""
	}
	file, err := script.File.Open()
	if err != nil {
		c.Report(&script.File, unreadable(script.File.String(), err))
		return "", Position{}, false
	}
	defer file.Close()
	text, err = readText(file, script.File.String())
	c.Report(&script.File, err)
	return text, Position{script.File.String(), 1}, err == nil
}
