package export

import (
	"slices"
	"strings"

	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
)

// script is the work of several SQL sessions, rewritten to run in one.
type script struct {
	statements []string
	// failure is the last statement, if that failed.
	failure *journal.Entry
	// sinks holds the topics that the statements write, and whether as upserts.
	sinks       map[string]bool
	readsLatest bool

	// objects holds the CREATE statement of each table, view and function.
	objects map[string]string
	session string
	hasSet  bool
}

func newScript() *script { return &script{sinks: map[string]bool{}, objects: map[string]string{}} }

// isWork reports whether a statement defines, writes or queries something. SHOW and the client's commands do not.
func isWork(statement string) bool {
	kind := sqltext.Parse(statement).Kind
	return kind == sqltext.Definition || kind == sqltext.Insert || kind == sqltext.Query
}

// objectName returns the name of the table, view or function in a statement that starts with the keyword.
func objectName(parsed sqltext.Parsed, keyword string) (name string, found bool) {
	if parsed.Keyword != keyword || !slices.Contains([]string{"TABLE", "VIEW", "FUNCTION"}, parsed.Object.Type) {
		return "", false
	}
	name = parsed.Object.Name.Base()
	return name, name != ""
}

// rewrite returns what has to run for an entry to have its effect after the statements so far.
func (s *script) rewrite(entry journal.Entry) (statements []string) {
	parsed := sqltext.Parse(entry.Statement)
	if parsed.Kind == sqltext.Query {
		return nil
	}
	if entry.Session != s.session && s.session != initFile && s.hasSet {
		statements = append(statements, "RESET")
	}
	if name, creates := objectName(parsed, "CREATE"); creates {
		earlier, exists := s.objects[name]
		if earlier == entry.Statement {
			return statements
		}
		if exists {
			statements = append(statements, dropStatement(sqltext.Parse(earlier).Object))
		}
	}
	return append(statements, entry.Statement)
}

func dropStatement(object sqltext.Object) string {
	return "DROP " + strings.TrimSpace(object.Scope+" "+object.Type) + " IF EXISTS " + object.Name.Text
}

// add appends statements that rewrite has returned for an entry.
func (s *script) add(entry journal.Entry, statements []string) {
	for _, statement := range statements {
		parsed := sqltext.Parse(statement)
		s.statements, s.session = append(s.statements, statement), entry.Session
		if statement == "RESET" {
			s.hasSet = false
		} else if parsed.Keyword == "SET" && entry.Session != initFile {
			s.hasSet = true
		}
		if hasOption(sqltext.AllOptions(statement), "scan.startup.mode", "latest-offset") {
			s.readsLatest = true
		}
		if name, drops := objectName(parsed, "DROP"); drops {
			delete(s.objects, name)
		}
		if name, creates := objectName(parsed, "CREATE"); creates {
			s.objects[name] = statement
			if parsed.AsSelect {
				s.addSink(name)
			}
		}
		for _, target := range parsed.Targets {
			s.addSink(target.Table.Base())
		}
	}
}

// addSink follows LIKE clauses to the table's topic and connector.
func (s *script) addSink(table string) {
	var topics, followed []string
	upsert := false
	for table != "" && !slices.Contains(followed, table) {
		followed = append(followed, table)
		definition := s.objects[table]
		if topics == nil {
			topics = runner.TopicsIn(definition, nil)
		}
		parsed := sqltext.Parse(definition)
		upsert = upsert || hasOption(parsed.Options, "connector", "upsert-kafka")
		table = parsed.Like.Base()
	}
	for _, topic := range topics {
		s.sinks[topic] = upsert
	}
}

func hasOption(options sqltext.Options, key, want string) bool {
	return slices.ContainsFunc(options.Values(key), func(value string) bool { return strings.EqualFold(value, want) })
}
