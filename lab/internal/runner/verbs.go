package runner

import (
	"time"

	"flinklab/lab/internal/spec"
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

// SQL runs statements.
type SQL struct {
	Script  `yaml:",inline"`
	From    string `yaml:"from,omitempty"`
	Service string `yaml:"service,omitempty"`
}

// Help describes each key.
func (SQL) Help() map[string]string {
	return map[string]string{
		"service": "A database of the lab to run the statements in, in place of Flink.",
		"from":    "The savepoint, by name, that the job starts from.",
	}
}

// Query runs statements and compares the rows of the last.
type Query struct {
	Service   string        `yaml:"service,omitempty"`
	SQL       Script        `yaml:"sql" spec:"required"`
	Rows      Rows          `yaml:"rows" spec:"required"`
	Changelog bool          `yaml:"changelog,omitempty"`
	Ordered   bool          `yaml:"ordered,omitempty"`
	Within    time.Duration `yaml:"within,omitempty"`
	Settle    time.Duration `yaml:"settle,omitempty"`
}

// Help describes each key.
func (Query) Help() map[string]string {
	return map[string]string{
		"service":   "A database of the lab to run the query in, in place of Flink.",
		"sql":       "The query, after any statements that it needs.",
		"rows":      "The expected rows, each a list of values. [] expects none.",
		"changelog": "Compare each change, not the table they add up to. A row then starts with +I, -U, +U or -D.",
		"ordered":   "The order of the rows matters.",
		"within":    "How long to wait for the rows. Default 60s.",
		"settle":    "How long to watch for further rows. Default 500ms.",
	}
}

// Rows holds each row as a JSON array, with its numbers as they were typed.
type Rows []string

// Lines holds one record each. A record written as a YAML mapping or list has become JSON.
type Lines []string

// Data is where a step's records come from. Exactly one source is set.
type Data struct {
	File       userfile.File `yaml:"file,omitempty"`
	Records    Lines         `yaml:"records,omitempty"`
	Generate   *Generate     `yaml:"generate,omitempty"`
	Envelope   bool          `yaml:"envelope,omitempty"`
	SkipHeader bool          `yaml:"skipHeader,omitempty"`
}

// Help describes each key.
func (Data) Help() map[string]string {
	return map[string]string{
		"file":       "A file with one record a line. It may be compressed with gzip.",
		"records":    "The records, as a list or one a line. [] means none.",
		"generate":   "Records made from a template, the same on every run.",
		"envelope":   "Each record is a JSON object with key, value, headers, timestamp and partition.",
		"skipHeader": "Leave out the first line of the file, such as a CSV header.",
	}
}

// Generate describes seeded records.
type Generate struct {
	Count int    `yaml:"count" spec:"required"`
	Start int    `yaml:"start,omitempty"`
	Seed  int    `yaml:"seed,omitempty"`
	Key   string `yaml:"key,omitempty"`
	Value string `yaml:"value" spec:"required"`
}

// Help describes each key.
func (Generate) Help() map[string]string {
	return map[string]string{
		"count": "How many records.",
		"start": "The number of the first record. Default 0.",
		"seed":  "The same seed gives the same records.",
		"key":   "The template of each key.",
		"value": "The template of each value.",
	}
}

// Produce writes records to a topic, and creates it if it is missing.
type Produce struct {
	Topic      string `yaml:"topic" spec:"required"`
	Data       `yaml:",inline"`
	Partitions int `yaml:"partitions,omitempty"`
}

// Help describes each key.
func (Produce) Help() map[string]string {
	return map[string]string{
		"topic":      "The topic, which is created if it is missing.",
		"partitions": "How many partitions the topic gets if it is created. Default 1.",
	}
}

// Expect compares the next records of a topic.
type Expect struct {
	Topic       string `yaml:"topic" spec:"required"`
	Data        `yaml:",inline"`
	Format      string        `yaml:"format,omitempty" enum:"text,json,csv"`
	Delimiter   string        `yaml:"delimiter,omitempty"`
	Ordered     bool          `yaml:"ordered,omitempty"`
	Ignore      []string      `yaml:"ignore,omitempty"`
	Upsert      bool          `yaml:"upsert,omitempty"`
	Uncommitted bool          `yaml:"uncommitted,omitempty"`
	Within      time.Duration `yaml:"within,omitempty"`
	Settle      time.Duration `yaml:"settle,omitempty"`
}

// Help describes each key.
func (Expect) Help() map[string]string {
	return map[string]string{
		"topic":       "The topic to read.",
		"format":      "How values are compared. By default, by the file's name or the records' look.",
		"delimiter":   "The character between CSV columns. Default: a comma.",
		"ordered":     "The order of the records matters.",
		"ignore":      "JSON fields or CSV column numbers to leave out of the comparison.",
		"upsert":      "Compare the last value of each key. Keys are told apart by their bytes.",
		"uncommitted": "Wait for records whose transaction may still be open. A later expect sees them again.",
		"within":      "How long to wait for the records. Default 60s.",
		"settle":      "How long to watch for further records. Default 500ms.",
	}
}

// Submit runs a Java job from a jar, or from the source of a Maven project.
type Submit struct {
	Jar    userfile.File `yaml:"jar,omitempty" spec:"short"`
	Source userfile.File `yaml:"source,omitempty" spec:"folder"`
	Class  string        `yaml:"class,omitempty"`
	Args   []string      `yaml:"args,omitempty" spec:"secret"`
	Prints []string      `yaml:"prints,omitempty"`
	From   string        `yaml:"from,omitempty"`
}

// Help describes each key.
func (Submit) Help() map[string]string {
	return map[string]string{
		"jar":    "The job's jar.",
		"source": "The folder of a Maven project that builds the jar.",
		"class":  "The main class, if the jar names none.",
		"args":   "The job's arguments. ${kafka} stands for the table options that reach the lab's Kafka.",
		"prints": "Texts that the main method must print.",
		"from":   "The savepoint, by name, that the job starts from.",
	}
}

// Checkpoint completes a checkpoint of every running job.
type Checkpoint struct {
	Within time.Duration `yaml:"within,omitempty"`
}

// Help describes each key.
func (Checkpoint) Help() map[string]string {
	return map[string]string{
		"within": "How long to wait for the jobs to run and the checkpoints to complete. Default 60s.",
	}
}

// Savepoint takes a savepoint of the job that started last.
type Savepoint struct {
	Name string `yaml:"name" spec:"short,required"`
	Stop bool   `yaml:"stop,omitempty"`
}

// Help describes each key.
func (Savepoint) Help() map[string]string {
	return map[string]string{
		"name": "What a later step's from calls it.",
		"stop": "Stop the job with the savepoint.",
	}
}

// Cancel cancels every running job.
type Cancel struct{}

// Error expects an error. With Service it must be in that service's log. Otherwise it must
// come from SQL or Submit or, without either, from a job that an earlier step started.
type Error struct {
	Contains []string      `yaml:"contains" spec:"short,required"`
	SQL      *SQL          `yaml:"sql,omitempty"`
	Submit   *Submit       `yaml:"submit,omitempty"`
	Service  string        `yaml:"service,omitempty"`
	Within   time.Duration `yaml:"within,omitempty"`
}

// Help describes each key.
func (Error) Help() map[string]string {
	return map[string]string{
		"contains": "Texts that must all be in the error.",
		"sql":      "Statements that cause the error.",
		"submit":   "A job that causes the error.",
		"service":  "The service whose log must show the error.",
		"within":   "How long to wait for the error. Default 60s.",
	}
}

// Exec runs a shell command in a service, which must succeed.
type Exec struct {
	Service string   `yaml:"service" spec:"required"`
	Run     string   `yaml:"run" spec:"required"`
	Prints  []string `yaml:"prints,omitempty"`
}

// Help describes each key.
func (Exec) Help() map[string]string {
	return map[string]string{
		"service": "The service to run it in.",
		"run":     "The command, for the service's shell.",
		"prints":  "Texts that the command must print.",
	}
}

// Change edits the folders of some services and restarts them. Remove comes first, then the rest.
type Change struct {
	// Services holds real service names once loaded: the groups are written out.
	Services []string `yaml:"services,omitempty"`
	// Config holds nil for a key to delete.
	Config map[string]*string `yaml:"config,omitempty"`
	// Add holds Maven coordinates and, once loaded, absolute paths.
	Add       []string          `yaml:"add,omitempty"`
	Connector string            `yaml:"connector,omitempty" enum:"sql,thin"`
	Remove    []string          `yaml:"remove,omitempty"`
	Write     map[string]string `yaml:"write,omitempty"`
	Replace   *Replace          `yaml:"replace,omitempty"`
}

// Help describes each key.
func (Change) Help() map[string]string {
	return map[string]string{
		"services":  "The services, or the groups flink (the default), taskmanagers and kafka.",
		"config":    "Flink or broker options to set. null deletes one.",
		"add":       "Jars to put in lib/, as paths or Maven coordinates.",
		"connector": "Puts the jars of this connector, for the lab's Flink version, in lib/.",
		"remove":    "Files to delete, as patterns in the service's folder, such as lib/kafka-clients-*.jar.",
		"write":     "Files to write, as text by path in the service's folder.",
		"replace":   "Text to replace in a file.",
	}
}

// Replace replaces every occurrence of a text in a file of a service's folder.
type Replace struct {
	File string `yaml:"file" spec:"required"`
	Old  string `yaml:"old" spec:"required"`
	New  string `yaml:"new"`
}

// Help describes each key.
func (Replace) Help() map[string]string {
	return map[string]string{
		"file": "The file's path in the service's folder.",
		"old":  "The text to find, which must be there.",
		"new":  "The text to put in its place.",
	}
}

// ACLChange revokes and then grants permissions of the lab's user.
type ACLChange struct {
	Grant  []spec.ACL `yaml:"grant,omitempty"`
	Revoke []spec.ACL `yaml:"revoke,omitempty"`
}

// Help describes each key.
func (ACLChange) Help() map[string]string {
	return map[string]string{
		"grant":  "Permissions to add.",
		"revoke": "Permissions to take away.",
	}
}
