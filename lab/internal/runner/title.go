package runner

import (
	"cmp"
	"fmt"
	"strings"
)

// title says what a step without a name does. It quotes no SQL or command,
// because a secret that is cut short would escape masking.
func title(step Step) string {
	return strings.TrimSpace(step.Verb() + " " + subject(step))
}

func subject(step Step) string {
	switch {
	case step.SQL != nil && step.SQL.Service != "":
		return "in " + step.SQL.Service
	case step.Query != nil && step.Query.Service != "":
		return "in " + step.Query.Service
	case step.SQL != nil:
		return scriptName(step.SQL.Script)
	case step.Query != nil:
		return scriptName(step.Query.SQL)
	case step.Produce != nil:
		return step.Produce.Topic
	case step.Expect != nil && step.Expect.Uncommitted:
		return step.Expect.Topic + ", uncommitted"
	case step.Expect != nil:
		return step.Expect.Topic
	case step.Submit != nil:
		return cmp.Or(step.Submit.Jar.Name, step.Submit.Source.Name)
	case step.Savepoint != nil:
		return step.Savepoint.Name
	case step.Error != nil:
		return strings.Join(strings.Fields(strings.Join(step.Error.Contains, ", ")), " ")
	case step.Exec != nil:
		return "in " + step.Exec.Service
	case step.Change != nil:
		return strings.Join(step.Change.Services, ", ")
	case step.Fault != nil:
		action, target := step.Fault.Action()
		return action + " " + target
	}
	return ""
}

func scriptName(script Script) string {
	switch count := len(script.Statements); {
	case !script.File.IsZero():
		return script.File.Name
	case count == 1:
		return keyword(script.Statements[0].Text)
	default:
		return fmt.Sprintf("(%d statements)", count)
	}
}

// keyword returns the first word of a statement.
func keyword(statement string) string {
	for word := range strings.FieldsSeq(statement) {
		word, _, _ = strings.Cut(word, "(")
		return strings.ToUpper(word)
	}
	return ""
}
