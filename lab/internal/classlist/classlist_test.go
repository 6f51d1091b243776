package classlist

import (
	"strings"
	"testing"
)

func TestListNamesTheSupertypesOfCustomLoadersClasses(t *testing.T) {
	list := List{Archivable: func(_, source string, _ bool) bool { return source != "/gone.jar" }}
	const boot = "loader: [loader data: 0x1 of 'bootstrap']"
	const custom = "loader: [loader data: 0x2 for instance a 'x/ComponentClassLoader'{0x3}]"
	list.AddLog(strings.Join([]string{
		"[7] java.lang.Object source: shared objects file",
		"[7]  klass: 0xa super: 0x0 " + boot,
		"[7] java.lang.Runnable source: jrt:/java.base",
		"[81] p.Lost source: file:/gone.jar", // another thread cuts in
		"[7 ]  klass: 0xb super: 0xa " + boot,
		"[81]  klass: 0xc super: 0xa " + custom,
		"[81] p.ChildOfLost source: file:/p.jar",
		"[81]  klass: 0xd super: 0xc " + custom,
		"[81] p.Rule source: file:/p.jar",
		"[81]  klass: 0xe super: 0xa interfaces: 0xb " + custom + " bytes: 9",
		"[81] p.Rule$$Lambda$1/0x08 source: p.Rule",
		"[81]  klass: 0xf super: 0xa " + custom,
	}, "\n"))
	list.AddLog("[3] java.lang.Object source: shared objects file\n[3]  klass: 0x5 super: 0x0 " + boot)
	list.AddLambdas("java/lang/Object\n@lambda-proxy A run\n@lambda-proxy A run\n@lambda-proxy cut sh")
	want := "java/lang/Object id: 1\n" +
		"java/lang/Runnable id: 2\n" +
		"p/Rule id: 3 super: 1 interfaces: 2 source: /p.jar\n" +
		"@lambda-proxy A run\n"
	if got := list.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
