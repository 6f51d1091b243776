package spec

import "time"

// Script is SQL that stands in the step or in a file.
type Script struct {
	Text string `yaml:"text,omitempty" spec:"short" doc:"The statements."`
	File File   `yaml:"file,omitempty" doc:"A file that holds the statements."`
	// Statements is filled in by loading, and then holds at least one.
	Statements []Statement `yaml:"-"`
}

// Statement is one SQL statement, with ${kafka} still in it.
type Statement struct {
	Text string
	At   Position
}

// SQL runs statements.
type SQL struct {
	Script `yaml:",inline"`
	From   string `yaml:"from,omitempty" doc:"The savepoint, by name, that the job starts from."`
}

// Query runs statements and compares the rows of the last.
type Query struct {
	SQL       Script        `yaml:"sql" spec:"required" doc:"The query, after any statements that it needs."`
	Rows      Rows          `yaml:"rows" spec:"required" doc:"The expected rows, each a list of values. [] expects none."`
	Changelog bool          `yaml:"changelog,omitempty" doc:"Compare each change, not the table they add up to. A row then starts with +I, -U, +U or -D."`
	Ordered   bool          `yaml:"ordered,omitempty" doc:"The order of the rows matters."`
	Within    time.Duration `yaml:"within,omitempty" doc:"How long to wait for the rows. Default 60s."`
	Settle    time.Duration `yaml:"settle,omitempty" doc:"How long to watch for further rows. Default 500ms."`
}

// Rows holds each row as a JSON array, with its numbers as they were typed.
type Rows []string

// Lines holds one record each. A record written as a YAML mapping or list has become JSON.
type Lines []string

// Data is where a step's records come from. Exactly one source is set.
type Data struct {
	File       File      `yaml:"file,omitempty" doc:"A file with one record a line. It may be compressed with gzip."`
	Records    Lines     `yaml:"records,omitempty" doc:"The records, as a list or one a line. [] means none."`
	Generate   *Generate `yaml:"generate,omitempty" doc:"Records made from a template, the same on every run."`
	Envelope   bool      `yaml:"envelope,omitempty" doc:"Each record is a JSON object with key, value, headers, timestamp and partition."`
	SkipHeader bool      `yaml:"skipHeader,omitempty" doc:"Leave out the first line of the file, such as a CSV header."`
}

// Generate describes seeded records.
type Generate struct {
	Count int    `yaml:"count" spec:"required" doc:"How many records."`
	Start int    `yaml:"start,omitempty" doc:"The number of the first record. Default 0."`
	Seed  int    `yaml:"seed,omitempty" doc:"The same seed gives the same records."`
	Key   string `yaml:"key,omitempty" doc:"The template of each key."`
	Value string `yaml:"value" spec:"required" doc:"The template of each value."`
}

// Produce writes records to a topic, and creates it if it is missing.
type Produce struct {
	Topic      string `yaml:"topic" spec:"required" doc:"The topic, which is created if it is missing."`
	Data       `yaml:",inline"`
	Partitions int `yaml:"partitions,omitempty" doc:"How many partitions the topic gets if it is created. Default 1."`
}

// Expect compares the next records of a topic.
type Expect struct {
	Topic       string `yaml:"topic" spec:"required" doc:"The topic to read."`
	Data        `yaml:",inline"`
	Format      string        `yaml:"format,omitempty" enum:"text,json,csv" doc:"How values are compared. By default, by the file's name or the records' look."`
	Delimiter   string        `yaml:"delimiter,omitempty" doc:"The character between CSV columns. Default: a comma."`
	Ordered     bool          `yaml:"ordered,omitempty" doc:"The order of the records matters."`
	Ignore      []string      `yaml:"ignore,omitempty" doc:"JSON fields or CSV column numbers to leave out of the comparison."`
	Upsert      bool          `yaml:"upsert,omitempty" doc:"Compare the last value of each key. Keys are told apart by their bytes."`
	Uncommitted bool          `yaml:"uncommitted,omitempty" doc:"Wait for records whose transaction may still be open. A later expect sees them again."`
	Within      time.Duration `yaml:"within,omitempty" doc:"How long to wait for the records. Default 60s."`
	Settle      time.Duration `yaml:"settle,omitempty" doc:"How long to watch for further records. Default 500ms."`
}

// Submit runs a Java job from a jar, or from the source of a Maven project.
type Submit struct {
	Jar    File     `yaml:"jar,omitempty" spec:"short" doc:"The job's jar."`
	Source File     `yaml:"source,omitempty" spec:"folder" doc:"The folder of a Maven project that builds the jar."`
	Class  string   `yaml:"class,omitempty" doc:"The main class, if the jar names none."`
	Args   []string `yaml:"args,omitempty" doc:"The job's arguments. ${kafka} stands for the table options that reach the lab's Kafka."`
	Prints []string `yaml:"prints,omitempty" doc:"Texts that the main method must print."`
	From   string   `yaml:"from,omitempty" doc:"The savepoint, by name, that the job starts from."`
}

// Checkpoint completes a checkpoint of every running job.
type Checkpoint struct {
	Within time.Duration `yaml:"within,omitempty" doc:"How long to wait for the jobs to run and the checkpoints to complete. Default 60s."`
}

// Savepoint takes a savepoint of the job that started last.
type Savepoint struct {
	Name string `yaml:"name" spec:"short,required" doc:"What a later step's from calls it."`
	Stop bool   `yaml:"stop,omitempty" doc:"Stop the job with the savepoint."`
}

// Cancel cancels every running job.
type Cancel struct{}

// Error expects an error. With Service it must be in that service's log. Otherwise it must
// come from SQL or Submit or, without either, from a job that an earlier step started.
type Error struct {
	Contains []string      `yaml:"contains" spec:"short,required" doc:"Texts that must all be in the error."`
	SQL      *SQL          `yaml:"sql,omitempty" doc:"Statements that cause the error."`
	Submit   *Submit       `yaml:"submit,omitempty" doc:"A job that causes the error."`
	Service  string        `yaml:"service,omitempty" doc:"The service whose log must show the error."`
	Within   time.Duration `yaml:"within,omitempty" doc:"How long to wait for the error. Default 60s."`
}

// Exec runs a shell command in a service, which must succeed.
type Exec struct {
	Service string   `yaml:"service" spec:"required" doc:"The service to run it in."`
	Run     string   `yaml:"run" spec:"required" doc:"The command, for the service's shell."`
	Prints  []string `yaml:"prints,omitempty" doc:"Texts that the command must print."`
}

// Change edits the folders of some services and restarts them. Remove comes first, then the rest.
type Change struct {
	// Services holds real service names once loaded: the groups are written out.
	Services []string `yaml:"services,omitempty" doc:"The services, or the groups flink (the default), taskmanagers and kafka."`
	// Config holds nil for a key to delete.
	Config map[string]*string `yaml:"config,omitempty" doc:"Flink or broker options to set. null deletes one."`
	// Add holds Maven coordinates and, once loaded, absolute paths.
	Add       []string          `yaml:"add,omitempty" doc:"Jars to put in lib/, as paths or Maven coordinates."`
	Connector string            `yaml:"connector,omitempty" enum:"sql,thin" doc:"Puts the jars of this connector, for the lab's Flink version, in lib/."`
	Remove    []string          `yaml:"remove,omitempty" doc:"Files to delete, as patterns in the service's folder, such as lib/kafka-clients-*.jar."`
	Write     map[string]string `yaml:"write,omitempty" doc:"Files to write, as text by path in the service's folder."`
	Replace   *Replace          `yaml:"replace,omitempty" doc:"Text to replace in a file."`
}

// Replace replaces every occurrence of a text in a file of a service's folder.
type Replace struct {
	File string `yaml:"file" spec:"required" doc:"The file's path in the service's folder."`
	Old  string `yaml:"old" spec:"required" doc:"The text to find, which must be there."`
	New  string `yaml:"new" doc:"The text to put in its place."`
}

// ACLChange revokes and then grants permissions of the lab's user.
type ACLChange struct {
	Grant  []ACL `yaml:"grant,omitempty" doc:"Permissions to add."`
	Revoke []ACL `yaml:"revoke,omitempty" doc:"Permissions to take away."`
}
