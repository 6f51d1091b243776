package runner

import (
	"cmp"
	"strings"
	"time"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
)

// Scenario is a scenario file: a lab, and the steps to take in it.
type Scenario struct {
	Version int      `yaml:"version,omitempty"`
	Title   string   `yaml:"title,omitempty"`
	Lab     spec.Lab `yaml:"lab,omitempty"`
	Steps   []Step   `yaml:"steps" spec:"required"`

	// ID is the shipped name, or the name of the file or its folder. It is a valid lab name.
	ID string `yaml:"-"`
	// Path names the scenario's file in messages.
	Path string `yaml:"-"`
	// Reads lists every other file and folder that the scenario reads.
	Reads []string `yaml:"-"`
}

// Help describes each key.
func (Scenario) Help() map[string]string {
	return map[string]string{
		"version": "The file format, which is 1.",
		"title":   "What the scenario shows, in one line.",
		"lab":     "The lab to run in, written as in a lab file.",
		"steps":   "The steps, in order.",
	}
}

// Step is one step of a scenario. Its pointer fields are the table of verbs, and exactly one is set.
type Step struct {
	Name string `yaml:"name,omitempty"`
	Note string `yaml:"note,omitempty"`

	SQL        *SQL        `yaml:"sql,omitempty"`
	Query      *Query      `yaml:"query,omitempty"`
	Produce    *Produce    `yaml:"produce,omitempty"`
	Expect     *Expect     `yaml:"expect,omitempty"`
	Submit     *Submit     `yaml:"submit,omitempty"`
	Checkpoint *Checkpoint `yaml:"checkpoint,omitempty" spec:"bare"`
	Savepoint  *Savepoint  `yaml:"savepoint,omitempty"`
	Cancel     *Cancel     `yaml:"cancel,omitempty" spec:"bare"`
	Error      *Error      `yaml:"error,omitempty"`
	Exec       *Exec       `yaml:"exec,omitempty"`
	Change     *Change     `yaml:"change,omitempty"`
	Fault      *Fault      `yaml:"fault,omitempty"`
	ACL        *ACLChange  `yaml:"acl,omitempty"`

	At yamldoc.Position `yaml:"-"`
}

// Help describes each key.
func (Step) Help() map[string]string {
	return map[string]string{
		"name":       "What the step is called in reports.",
		"note":       "An explanation for the reader.",
		"sql":        "Runs SQL statements. A scenario's statements share their tables.",
		"query":      "Runs a query and checks its rows.",
		"produce":    "Writes records to a topic.",
		"expect":     "Checks the next records of a topic.",
		"submit":     "Runs a Java job.",
		"checkpoint": "Completes a checkpoint of every running job.",
		"savepoint":  "Takes a savepoint of the job that started last.",
		"cancel":     "Cancels every running job.",
		"error":      "Expects an error from a statement, a job or a service's log.",
		"exec":       "Runs a shell command in a service.",
		"change":     "Changes services' jars, settings or files, and restarts them.",
		"fault":      "Breaks or repairs a service.",
		"acl":        "Grants or revokes the user's permissions.",
	}
}

// Choice tells the decoder that a step has exactly one verb.
func (Step) Choice() string { return "verb" }

// Verb returns the step's verb as it is written in the file, such as "sql".
func (s Step) Verb() string {
	if verbs := yamldoc.SetKeys(&s, "name", "note"); len(verbs) > 0 {
		return verbs[0]
	}
	return ""
}

// Alters reports whether the step can break or change the lab, which rules out a lab that others use.
func (s Step) Alters() bool { return s.verb().traits().alters }

// Within returns how long the step may wait for the jobs, or 0 if its verb has no such key.
func (s Step) Within() time.Duration { return s.verb().traits().within }

// Jars returns the paths and Maven coordinates of the jars that the step adds to a lab.
func (s Step) Jars(lab spec.Lab) ([]string, error) {
	if jars := s.verb().inputs().jars; jars != nil {
		return jars(lab)
	}
	return nil, nil
}

// JobSource returns the Maven project that the step builds, or the zero File.
func (s Step) JobSource() userfile.File { return s.verb().inputs().jobSource }

// title is the step's name, or else a few words about what it does.
func (s Step) title() string {
	return cmp.Or(s.Name, strings.TrimSpace(s.Verb()+" "+s.verb().subject()))
}

// statementsAndArgs returns all SQL statements of a scenario, and all arguments of its jobs.
func statementsAndArgs(scenario *Scenario) (statements, args []string) {
	for _, step := range scenario.Steps {
		named := step.verb().inputs()
		args = append(args, named.args...)
		for _, statement := range named.statements {
			statements = append(statements, statement.Text)
		}
	}
	return statements, args
}

// What a step waits for unless it says otherwise. Loading fills them in.
const (
	DefaultWithin = 60 * time.Second
	DefaultSettle = 500 * time.Millisecond
)
