package runner

import (
	"errors"
	"fmt"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
)

// Script is SQL that stands in the step or in a file.
type Script struct {
	Text string        `yaml:"text,omitempty" spec:"short"`
	File userfile.File `yaml:"file,omitempty"`
	// Statements is filled in by loading, and then holds at least one.
	Statements []Statement `yaml:"-"`
}

// Help describes each key.
func (Script) Help() map[string]string {
	return map[string]string{
		"text": "The statements.",
		"file": "A file that holds the statements.",
	}
}

// Statement is one SQL statement, with ${kafka} still in it.
type Statement struct {
	Text string
	At   yamldoc.Position
}

// name stands for the script in a step's title.
func (s Script) name() string {
	switch count := len(s.Statements); {
	case !s.File.IsZero():
		return s.File.Name
	case count == 1:
		return sqltext.Keyword(s.Statements[0].Text)
	default:
		return fmt.Sprintf("(%d statements)", count)
	}
}

func located(statement Statement, err error) error {
	if err == nil || statement.At.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", statement.At, err)
}

// script splits a step's SQL, so that an open quote or a ${name} with no value shows before anything starts.
func (c *stepChecker) script(script *Script) {
	text, start, ok := c.scriptText(script)
	if !ok {
		return
	}
	statements, err := sqltext.Split(text)
	if err == nil {
		_, err = sqltext.Expand(text, c.model.Placeholders(" "))
	}
	if err == nil {
		_, err = sqltext.FillSQL(text) // the values go in when a statement runs, and so stay out of reports
	}
	if fault, ok := errors.AsType[*sqltext.Error](err); ok {
		start.Line, err = start.Line+fault.Line-1, fault.Err
	}
	if err != nil {
		c.ReportAt(start, err)
		return
	}
	if len(statements) == 0 {
		c.ReportAt(start, problem.Input("the SQL holds no statement"))
	}
	script.Statements = nil
	for _, statement := range statements {
		at := yamldoc.Position{File: start.File, Line: start.Line + statement.Line - 1}
		script.Statements = append(script.Statements, Statement{Text: statement.Text, At: at})
	}
}

// databaseScript keeps the SQL as one statement: only the database knows its own dialect.
func (c *stepChecker) databaseScript(service *string, script *Script, commandOf func(model.Offers) []string) {
	databases := c.model.Where(func(s *model.Service) bool { return len(commandOf(s.Offers)) > 0 })
	if len(databases) == 0 {
		c.Report(service, problem.Input("the lab has no database to run this in").
			Try("Add one under lab, as in `services: {postgres: {}}`, with no image. "+
				"Without service, the SQL runs in Flink."))
	} else {
		c.Pick(service, "database", databases.Names())
	}
	text, start, ok := c.scriptText(script)
	if !ok {
		return
	}
	if strings.TrimSpace(text) == "" {
		c.ReportAt(start, problem.Input("the SQL holds no statement"))
	}
	if _, err := sqltext.FillSQL(text); err != nil {
		c.ReportAt(start, err)
	}
	script.Statements = []Statement{{Text: text, At: start}}
}

// scriptText returns a script's SQL, and where its first line is.
func (c *stepChecker) scriptText(script *Script) (text string, start yamldoc.Position, ok bool) {
	if !script.File.Found() {
		return script.Text, c.TextStart(&script.Text), script.Text != ""
	}
	file, err := script.File.Open()
	if err != nil {
		c.Report(&script.File, userfile.Unreadable(script.File.String(), err))
		return "", yamldoc.Position{}, false
	}
	defer file.Close()
	text, err = yamldoc.ReadText(file, script.File.String())
	c.Report(&script.File, err)
	return text, yamldoc.Position{File: script.File.String(), Line: 1}, err == nil
}
