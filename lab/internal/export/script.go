package export

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

const identifier = "((?:`[^`]+`|[\\p{L}\\w.$])+)"

var (
	creates     = regexp.MustCompile(`(?is)^CREATE\s+(?:OR\s+REPLACE\s+)?((?:TEMPORARY\s+(?:SYSTEM\s+)?)?(?:TABLE|VIEW|FUNCTION))\s+(?:IF\s+NOT\s+EXISTS\s+)?` + identifier)
	drops       = regexp.MustCompile(`(?is)^DROP\s+(?:TEMPORARY\s+(?:SYSTEM\s+)?)?(?:TABLE|VIEW|FUNCTION)\s+(?:IF\s+EXISTS\s+)?` + identifier)
	like        = regexp.MustCompile(`(?is)\)\s*LIKE\s+` + identifier)
	insertsInto = regexp.MustCompile(`(?is)\bINSERT\s+(?:INTO|OVERWRITE)\s+` + identifier)
	createsAs   = regexp.MustCompile(`(?is)^(?:CREATE|REPLACE)\s+(?:OR\s+REPLACE\s+)?TABLE\b.*\)\s*AS\s`)
	startsJob   = regexp.MustCompile(`(?is)^(?:EXECUTE\s+)?(?:INSERT|STATEMENT\s+SET)\b`)
	defines     = regexp.MustCompile(`(?i)^(?:CREATE|REPLACE|ALTER|DROP|USE|LOAD|UNLOAD|ADD|REMOVE|RESET|SET\s)`)
	queries     = regexp.MustCompile(`(?i)^(?:SELECT|WITH|VALUES|TABLE|\()`)
	sets        = regexp.MustCompile(`(?i)^SET\s`)
	upsertKafka = regexp.MustCompile(`(?i)'connector'\s*=\s*'upsert-kafka'`)
	fromLatest  = regexp.MustCompile(`(?i)'scan\.startup\.mode'\s*=\s*'latest-offset'`)
)

// script is the work of several SQL sessions, rewritten to run in one.
type script struct {
	statements []string
	// failure is the last statement, if that failed.
	failure *stack.JournalEntry
	// sinks holds the topics that the statements write, and whether as upserts.
	sinks       map[string]bool
	readsLatest bool

	// objects holds the CREATE statement of each table, view and function.
	objects map[string]string
	session string
	hasSet  bool
}

func newScript() *script { return &script{sinks: map[string]bool{}, objects: map[string]string{}} }

// matters reports whether a statement is work, not a look around or a command of the client.
func matters(statement string) bool {
	return defines.MatchString(statement) || startsJob.MatchString(statement) || queries.MatchString(statement)
}

// rewrite returns what has to run for an entry to have its effect after the statements so far.
func (s *script) rewrite(entry stack.JournalEntry) (statements []string) {
	if queries.MatchString(entry.Statement) {
		return nil
	}
	if entry.Session != s.session && s.session != initFile && s.hasSet {
		statements = append(statements, "RESET")
	}
	if created := creates.FindStringSubmatch(entry.Statement); created != nil {
		earlier, exists := s.objects[baseName(created[2])]
		if earlier == entry.Statement {
			return statements
		}
		if exists {
			old := creates.FindStringSubmatch(earlier)
			statements = append(statements, "DROP "+old[1]+" IF EXISTS "+old[2])
		}
	}
	return append(statements, entry.Statement)
}

// add appends statements that rewrite has returned for an entry.
func (s *script) add(entry stack.JournalEntry, statements []string) {
	for _, statement := range statements {
		s.statements, s.session = append(s.statements, statement), entry.Session
		s.hasSet = (s.hasSet || sets.MatchString(statement) && entry.Session != initFile) && statement != "RESET"
		s.readsLatest = s.readsLatest || fromLatest.MatchString(statement)
		if dropped := drops.FindStringSubmatch(statement); dropped != nil {
			delete(s.objects, baseName(dropped[1]))
		}
		if created := creates.FindStringSubmatch(statement); created != nil {
			if s.objects[baseName(created[2])] = statement; createsAs.MatchString(statement) {
				s.addSink(created[2])
			}
		}
		for _, insert := range insertsInto.FindAllStringSubmatch(statement, -1) {
			s.addSink(insert[1])
		}
	}
}

// addSink follows LIKE clauses to the table's topic and connector.
func (s *script) addSink(table string) {
	var topics, followed []string
	upsert := false
	for name := baseName(table); !slices.Contains(followed, name); {
		definition := s.objects[name]
		if topics == nil {
			topics = runner.TopicsIn(definition, nil)
		}
		upsert, followed = upsert || upsertKafka.MatchString(definition), append(followed, name)
		if parent := like.FindStringSubmatch(definition); parent != nil {
			name = baseName(parent[1])
		}
	}
	for _, topic := range topics {
		s.sinks[topic] = upsert
	}
}

func baseName(path string) string {
	path = strings.ReplaceAll(path, "`", "")
	return path[strings.LastIndex(path, ".")+1:]
}
