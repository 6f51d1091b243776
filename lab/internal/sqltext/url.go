package sqltext

import (
	"slices"
	"strings"
)

var (
	firstOfQuery  = lazy(`[?#]|[;&:,(][A-Za-z_][\w.-]*=`)
	firstOfJDBC   = lazy(`[?#]|[;&:,(/][A-Za-z_][\w.-]*=`)
	parameterName = lazy(`^[A-Za-z_][\w.-]*=`)
	shortNumber   = lazy(`^\d{1,3}$`)
	hostAndPort   = lazy(`^[^:/]*(?::\d+)?/`)
	scheme        = lazy(`(?i)(?:^|[,; ])[\w.+:-]+://|^jdbc:oracle:\w+:`)
)

// url hides the login and the parameters of the URL whose :// is at an offset, and returns its end.
func (f *finder) url(at int) int {
	from := at + len("://")
	to := from
	for to < len(f.text) && !strings.ContainsRune(" \t\r\n'\"<>`", rune(f.text[to])) &&
		!strings.HasPrefix(f.text[to:], "://") {
		to++
	}
	lead := f.text[max(0, at-len("pekko.ssl.tcp")):at]
	if strings.HasSuffix(lead, ".tcp") && (strings.Contains(lead, "pekko") || strings.Contains(lead, "akka")) {
		return from // flink@jobmanager names an actor system, and is no login
	}
	// A password may hold a slash, but an @ after a host and its port belongs to the path.
	url := f.text[from:to]
	if host := hostAndPort().FindString(url); host != "" {
		url = host
	}
	if strings.Contains(url, "@") {
		sign := strings.LastIndexByte(f.text[from:to], '@')
		f.login(from, from+sign)
		from += sign
	}
	if f.data {
		return from
	}
	before := len(f.found)
	f.parameters(from, from+len(strings.TrimRight(f.text[from:to], ".,;:)]")), false)
	// Outside an option, parameters such as ?page=2 are data, and too short to be a key.
	kept := slices.DeleteFunc(f.found[before:], func(s secret) bool {
		return s.name != "" && !IsSecretName(s.name) && shortNumber().MatchString(f.text[s.from:s.to])
	})
	f.found = f.found[:before+len(kept)]
	return to
}

func (f *finder) login(from, to int) { f.hide("login", from, to) }

// address searches an option's value, which is one address or a list of them.
func (f *finder) address(name string, from, to int) {
	value := f.text[from:to]
	starts := scheme().FindAllStringIndex(value, -1)
	if len(starts) == 0 || starts[0][0] > 0 {
		starts = append([][]int{{0, 0}}, starts...)
	}
	for i, start := range starts {
		end := len(value)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		f.oneAddress(name, strings.ToLower(value[start[0]:start[1]]), from+start[1], from+end)
	}
}

func (f *finder) oneAddress(name, scheme string, from, to int) {
	rest := f.text[from:to]
	sign := strings.LastIndexByte(rest, '@')
	if sign >= 0 && !strings.HasPrefix(rest, "/") && !strings.Contains(rest, ":@HOST_PORT@") {
		// An @ in a parameter, as in ?user=a@b, is hidden with that parameter.
		if before := rest[:sign]; !hostAndParameters().MatchString(before) {
			f.login(from, from+sign)
			from += sign
		}
	}
	end := f.parameters(from, to, strings.HasPrefix(f.text[from:], "jdbc:") || strings.Contains(scheme, "jdbc:"))
	if !strings.Contains(scheme, "http") {
		return
	}
	// A web hook has its key in its path.
	at := from
	for part := range strings.SplitSeq(f.text[from:end], "/") {
		const longestWord = 20
		if at > from && (looksRandom(part) || len(part) > longestWord && !strings.ContainsAny(part, "-_.")) {
			f.hide(name, at, at+len(part))
		}
		at += len(part) + 1
	}
}

var hostAndParameters = lazy(`^[\w.,-]+(?::\d+)?(?:/[\w./-]*)?[?;][\w.-]+=`)

// parameters treats each name=value of a URL as an option, and returns where the first begins.
func (f *finder) parameters(from, to int, jdbc bool) int {
	first := firstOfQuery()
	if jdbc {
		first = firstOfJDBC()
	}
	found := first.FindStringIndex(f.text[from:to])
	if found == nil {
		return to
	}
	start := from + found[0]
	separators := ";&,("
	if f.text[start] == '?' {
		separators = "&"
	}
	for at := start + 1; at < to; {
		name := parameterName().FindString(f.text[at:to])
		value := at + len(name)
		end := value + parameterLength(f.text[value:to], separators)
		name = strings.TrimSuffix(name, "=")
		if sectionOf(name) == "text" && strings.ContainsAny(f.text[value:end], "=;&") {
			f.hide(name, value, end)
		} else if sectionOf(name) != "address" || strings.ContainsAny(f.text[value:end], "=@?") {
			f.parameter(name, value, end)
		}
		at = end + 1
	}
	return start
}

// parameter is like option, but hides a URL inside a URL as a whole. Searching it too would take quadratic time.
func (f *finder) parameter(name string, from, to int) {
	if sectionOf(name) == "address" {
		f.hide(name, from, to)
	} else {
		f.option(name, from, to)
	}
}

// parameterLength ends a value only where another name begins, since a password may hold a separator.
func parameterLength(rest, separators string) int {
	at := 0
	if strings.HasPrefix(rest, "{") { // SQL Server's quotes
		at = max(0, strings.IndexByte(rest, '}'))
	}
	for ; at < len(rest); at++ {
		if strings.IndexByte(separators, rest[at]) >= 0 &&
			(at == len(rest)-1 || parameterName().MatchString(rest[at+1:])) {
			break
		}
	}
	return at
}
