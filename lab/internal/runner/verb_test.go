package runner

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/yamldoc"
)

// stepOfEachVerb returns a step for each pointer field of Step, by the field's key.
func stepOfEachVerb(t *testing.T) map[string]Step {
	t.Helper()
	steps := map[string]Step{}
	for field := range reflect.TypeFor[Step]().Fields() {
		if field.Type.Kind() != reflect.Pointer {
			continue
		}
		if !field.Type.Implements(reflect.TypeFor[verb]()) {
			t.Fatalf("Step.%s lacks a method of verb", field.Name)
		}
		var step Step
		reflect.ValueOf(&step).Elem().FieldByIndex(field.Index).Set(reflect.New(field.Type.Elem()))
		steps[step.Verb()] = step
	}
	return steps
}

func TestEveryVerbHasAFileHelpAndDocs(t *testing.T) {
	page := readPage(t, "scenarios.md")
	for name, step := range stepOfEachVerb(t) {
		if _, err := os.Stat("verb_" + name + ".go"); err != nil {
			t.Error(err)
		}
		if step.Help()[name] == "" {
			t.Errorf("Step.Help lacks %s", name)
		}
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("docs/scenarios.md lacks %s", name)
		}
		described, _ := step.verb().(yamldoc.Described)
		for field := range reflect.TypeOf(step.verb()).Elem().Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if key != "" && key != "-" && (described == nil || described.Help()[key] == "") {
				t.Errorf("%s has no help for %s", name, key)
			}
		}
	}
}

// A verb that lost one of these traits could let a broken pipeline pass.
func TestTraitsThatVerdictsDependOn(t *testing.T) {
	steps := stepOfEachVerb(t)
	verbsThat := func(has func(traits) bool) string {
		lacks := func(name string) bool { return !has(steps[name].verb().traits()) }
		return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(steps)), lacks), " ")
	}
	testkit.Equal(t, verbsThat(func(is traits) bool { return !is.watched }), "acl cancel change error exec fault")
	testkit.Equal(t, verbsThat(func(is traits) bool { return is.alters }), "acl change exec fault")
	testkit.Equal(t, verbsThat(func(is traits) bool { return is.needsStartedJobs }), "exec produce sql submit")
	testkit.Equal(t, verbsThat(func(is traits) bool { return is.checksOutput }), "expect query")
	testkit.Equal(t, verbsThat(func(is traits) bool { return is.expectsError }), "error")
}

func TestTitles(t *testing.T) {
	scenario, err := loadSteps(t, everyVerb+"- sql: select(1)\n- sql: {file: two.sql}\n- sql: A; B\n")
	testkit.Must(t, err)
	var titles []string
	for _, step := range scenario.Steps {
		titles = append(titles, step.title())
	}
	testkit.Equal(t, titles, []string{
		"produce a", "expect a", "expect a", "query SELECT", "query SELECT", "checkpoint", "savepoint before",
		"cancel", "submit job", "error Boom", "exec in kdc", "change taskmanager1, jobmanager",
		"fault rotateKey flink", "sql SELECT", "sql two.sql", "sql (2 statements)",
	})
}

func TestWhatMayRunInALabThatIsUp(t *testing.T) {
	for name, step := range stepOfEachVerb(t) {
		err := checkShared(&Scenario{Steps: []Step{{Cancel: &Cancel{}}, step}})
		if step.Alters() {
			testkit.Refused(t, err, name+" step may break or change the lab", "without --name")
		} else {
			testkit.Must(t, err)
		}
	}
	scenario, err := loadSteps(t, "- sql: SELECT 1"+withPostgres)
	testkit.Must(t, err)
	testkit.Refused(t, checkShared(scenario), "scenario.yaml has services", "without --name")
}
