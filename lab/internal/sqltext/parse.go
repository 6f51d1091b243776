package sqltext

import "strings"

// Kind says what a statement is for.
type Kind int

// The kinds of statement.
const (
	// Other is anything else, such as STOP JOB, a command of the SQL client, or a typing mistake.
	Other Kind = iota
	// Query returns rows: SELECT, WITH, VALUES or TABLE.
	Query
	// Insert is an INSERT or a statement set.
	Insert
	// Definition changes the catalog or the session: CREATE, DROP, USE, ADD JAR, SET with a key, and the like.
	Definition
	// Show prints tables, settings or a plan: SHOW, DESCRIBE, EXPLAIN, or SET without a key.
	Show
)

// Parsed is what lab needs to know about one statement. A field is empty if it does not apply.
type Parsed struct {
	Kind Kind
	// Keyword is the first word in upper case, such as "CREATE".
	Keyword string
	// Object is what a Definition creates, changes, drops or uses.
	Object Object
	// Options are those of a Definition itself: its WITH clause, or what it sets. Hints are not among them.
	Options Options
	// Like is the table after LIKE in a CREATE TABLE.
	Like Name
	// AsSelect is true if the statement creates or replaces a table and fills it from a query.
	AsSelect bool
	// Targets are the tables that the statement's INSERTs write to. An EXPLAIN has none.
	Targets []Target
}

// Object is a table, a view or another thing that a statement names.
type Object struct {
	// Type is in upper case, such as "TABLE", "VIEW", "FUNCTION", "CATALOG" or "JAR".
	Type string
	// Scope is "TEMPORARY", "TEMPORARY SYSTEM" or "".
	Scope string
	Name  Name
}

// Target is the table of one INSERT.
type Target struct {
	Table     Name
	Overwrite bool
	// Options are those of an OPTIONS hint after the table's name. They replace the table's own.
	Options Options
}

var objectTypes = []string{
	"TABLE", "MATERIALIZED TABLE", "VIEW", "FUNCTION", "MODEL", "DATABASE", "CATALOG", "MODULE", "JAR",
}

// Parse reads one statement. It does not check the grammar, which is Flink's job:
// for a malformed statement, it returns what it could read.
func Parse(statement string) Parsed {
	r := newReader(statement)
	parsed := Parsed{Keyword: Keyword(statement), Kind: kindOf(r)}
	switch parsed.Kind {
	case Definition:
		parsed.readDefinition(r)
	case Insert, Other: // COMPILE PLAN has an INSERT in its middle
		parsed.Targets = readTargets(r)
	}
	return parsed
}

// Keyword returns the first word of a statement in upper case, or "" if it starts with something else.
func Keyword(statement string) string {
	for first, err := range tokens(statement) {
		if err == nil && first.isWord() {
			return strings.ToUpper(first.text)
		}
		break
	}
	return ""
}

// WithoutExecute removes the optional EXECUTE from the start of a statement, so that EXPLAIN can take its place.
func WithoutExecute(statement string) string {
	r := newReader(statement)
	if r.accept("EXECUTE") && !r.atEnd() {
		return statement[r.peek().start:]
	}
	return statement
}

// StartsJob reports whether the statement is sure to start a job that writes to a table.
func (p Parsed) StartsJob() bool { return p.Kind == Insert || p.AsSelect }

// CreatesTable reports whether the statement is a CREATE TABLE or a REPLACE TABLE.
func (p Parsed) CreatesTable() bool {
	return (p.Keyword == "CREATE" || p.Keyword == "REPLACE") && p.Object.Type == "TABLE"
}

// kindOf takes a copy of the reader, so the caller's stays at the start.
func kindOf(r reader) Kind {
	if r.accept("SET") {
		if r.atEnd() {
			return Show
		}
		return Definition
	}
	if r.acceptAny("CREATE", "REPLACE", "ALTER", "DROP", "USE", "LOAD", "UNLOAD", "ADD", "REMOVE", "RESET") != "" {
		return Definition
	}
	if r.acceptAny("SHOW", "DESC", "DESCRIBE", "EXPLAIN") != "" {
		return Show
	}
	r.accept("EXECUTE")
	if r.acceptAny("INSERT", "STATEMENT SET") != "" {
		return Insert
	}
	if r.acceptAny("SELECT", "WITH", "VALUES", "TABLE", "(") != "" {
		return Query
	}
	return Other
}

func (p *Parsed) readDefinition(r reader) {
	r.next() // the keyword
	if p.Keyword == "SET" {
		p.Options = r.options()
		return
	}
	p.Object = readObject(&r)
	for !r.atEnd() {
		switch {
		case r.acceptAny("WITH (", "SET (") != "":
			p.Options = r.options()
		case r.accept("LIKE"):
			p.Like = r.name()
		case r.accept("AS"):
			p.AsSelect = p.CreatesTable()
			return // the rest is a query, with its own WITH and LIKE
		case r.accept("("):
			r.skipPastClosingParenthesis()
		default:
			r.next()
		}
	}
}

func readObject(r *reader) Object {
	r.acceptAny("OR REPLACE", "OR ALTER")
	scope := r.acceptAny("TEMPORARY SYSTEM", "TEMPORARY")
	objectType := r.acceptAny(objectTypes...)
	if objectType == "" {
		return Object{}
	}
	r.acceptAny("IF NOT EXISTS", "IF EXISTS")
	return Object{Type: objectType, Scope: scope, Name: r.name()}
}

func readTargets(r reader) (targets []Target) {
	for !r.atEnd() {
		insert := r.acceptAny("INSERT INTO", "INSERT OVERWRITE")
		if insert == "" {
			r.next()
			continue
		}
		r.accept("TABLE") // Hive's dialect has it
		table := r.name()
		targets = append(targets, Target{Table: table, Overwrite: insert == "INSERT OVERWRITE", Options: r.hints()})
	}
	return targets
}
