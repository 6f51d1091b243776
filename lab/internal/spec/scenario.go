package spec

import (
	"fmt"
	"time"
)

// Scenario is a scenario file: a lab, and the steps to take in it.
type Scenario struct {
	Version int    `yaml:"version,omitempty" doc:"The file format, which is 1."`
	Title   string `yaml:"title,omitempty" doc:"What the scenario shows, in one line."`
	Lab     Lab    `yaml:"lab,omitempty" doc:"The lab to run in, written as in a lab file."`
	Steps   []Step `yaml:"steps" spec:"required" doc:"The steps, in order."`

	// ID is the shipped name, or the name of the file or its folder. It is a valid lab name.
	ID string `yaml:"-"`
	// Path names the scenario's file in messages.
	Path string `yaml:"-"`
	// Reads lists every other file and folder that the scenario reads.
	Reads []string `yaml:"-"`
}

// Step is one step of a scenario. Exactly one of its verbs is set.
type Step struct {
	Name string `yaml:"name,omitempty" doc:"What the step is called in reports."`
	Note string `yaml:"note,omitempty" doc:"An explanation for the reader."`

	SQL        *SQL        `yaml:"sql,omitempty" doc:"Runs SQL statements. A scenario's statements share their tables."`
	Query      *Query      `yaml:"query,omitempty" doc:"Runs a query and checks its rows."`
	Produce    *Produce    `yaml:"produce,omitempty" doc:"Writes records to a topic."`
	Expect     *Expect     `yaml:"expect,omitempty" doc:"Checks the next records of a topic."`
	Submit     *Submit     `yaml:"submit,omitempty" doc:"Runs a Java job."`
	Checkpoint *Checkpoint `yaml:"checkpoint,omitempty" doc:"Completes a checkpoint of every running job."`
	Savepoint  *Savepoint  `yaml:"savepoint,omitempty" doc:"Takes a savepoint of the job that started last."`
	Cancel     *Cancel     `yaml:"cancel,omitempty" doc:"Cancels every running job."`
	Error      *Error      `yaml:"error,omitempty" doc:"Expects an error from a statement, a job or a service's log."`
	Exec       *Exec       `yaml:"exec,omitempty" doc:"Runs a shell command in a service."`
	Change     *Change     `yaml:"change,omitempty" doc:"Changes services' jars, settings or files, and restarts them."`
	Fault      *Fault      `yaml:"fault,omitempty" doc:"Breaks or mends a service."`
	ACL        *ACLChange  `yaml:"acl,omitempty" doc:"Grants or revokes the user's permissions."`

	At Position `yaml:"-"`
}

// Verb returns the step's verb as it is written in the file, such as "sql".
func (s Step) Verb() string {
	if verbs := setKeys(&s, "name", "note"); len(verbs) > 0 {
		return verbs[0]
	}
	return ""
}

// Alters reports whether the step can break or change the lab, which rules out a lab that others use.
func (s Step) Alters() bool {
	return s.Exec != nil || s.Change != nil || s.Fault != nil || s.ACL != nil
}

// Within returns how long the step may wait, or 0 if its verb has no such key.
func (s Step) Within() time.Duration {
	switch {
	case s.Expect != nil:
		return s.Expect.Within
	case s.Query != nil:
		return s.Query.Within
	case s.Checkpoint != nil:
		return s.Checkpoint.Within
	}
	return 0
}

// Position is a line of a file.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// What a step waits for unless it says otherwise. Loading fills them in.
const (
	DefaultWithin = 60 * time.Second
	DefaultSettle = 500 * time.Millisecond
)
