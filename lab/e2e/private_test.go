//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"flinklab/lab/internal/stack"
)

// privateLab is a running lab, as its owner and another user of the machine see it.
type privateLab struct {
	*sandbox
	stranger *sandbox
	// folder is the lab's, and link is what `lab up` printed.
	folder, link       string
	ui, gateway, token string
}

func newPrivateLab(s *sandbox, folder, printed string) *privateLab {
	s.t.Helper()
	link := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\?token=(\w+)`).FindStringSubmatch(printed)
	if link == nil {
		s.t.Fatalf("no link was printed:\n%s", printed)
	}
	stranger := &sandbox{t: s.t, Dir: "/"}
	if os.Getuid() == 0 { // anyone else cannot change user, and asks without the token
		stranger.Process = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54322, Gid: 54322}}
	}
	l := &privateLab{sandbox: s, stranger: stranger, folder: folder, link: link[0], ui: link[1], token: link[2]}
	l.gateway = s.Bash(`. '` + folder + `/secrets/env.sh'; printf %s "$FLINK_GATEWAY_URL"`)
	return l
}

// curlStatus returns the status of an answer, or 000 if there is none.
func curlStatus(s *sandbox, args ...string) string {
	s.t.Helper()
	flags := []string{"-qs", "--noproxy", "*", "-m", "60", "-o", "/dev/null", "-w", "%{http_code}"}
	return s.Try("curl", append(flags, args...)...).Stdout
}

func (l *privateLab) asOwner(args ...string) string {
	l.t.Helper()
	return curlStatus(l.sandbox, append([]string{"-K", filepath.Join(l.folder, "secrets", "flink.curl")}, args...)...)
}

func (l *privateLab) compose(args ...string) string {
	l.t.Helper()
	return strings.TrimSpace(l.Run("docker", append([]string{"compose", "--project-directory", l.folder}, args...)...))
}

func (l *privateLab) awaitFlink() {
	l.t.Helper()
	l.Eventually("Flink", 3*time.Minute, func() error {
		if got := l.asOwner(l.ui+"/overview") + l.asOwner(l.gateway+"/v2/info"); got != "200200" {
			return fmt.Errorf("the answers were %s", got)
		}
		return nil
	})
}

func TestQuickNobodyElseGetsIn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	l := newPrivateLab(s, filepath.Join(s.Home, "plaintext"), s.Lab("up", "plaintext"))
	job := regexp.MustCompile(`[0-9a-f]{32}`).FindString(s.Bash(`lab sql -e "
		CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1');
		CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');
		INSERT INTO nowhere SELECT n FROM numbers" 2>&1`))
	s.Equal("a stranger's cancel", curlStatus(l.stranger, "-X", "PATCH", l.ui+"/jobs/"+job), "401")
	overview := s.Bash("lab connect flink | curl -qs --noproxy '*' -K - " + l.ui + "/jobs/overview")
	wantAll(t, overview, job, `"state":"RUNNING"`)
	s.Equal("the owner's cancel", l.asOwner("-X", "PATCH", l.ui+"/jobs/"+job), "202")

	l.checkLogin()
	l.checkAddresses()
	l.checkTokenIsHidden()
	l.checkJobmanagerIsFoundAgain()

	// The image of a bundle without HAProxy.
	s.Env = []string{"LAB_PROXY_IMAGE=" + regexp.MustCompile(`\S+/services:\S+`).FindString(
		s.Run("docker", "images", "--format", imageName))}
	l.compose("up", "--detach", "ports")
	l.awaitFlink()
	if strings.Contains(l.compose("top", "ports"), "haproxy") {
		t.Fatal("HAProxy still runs")
	}
	l.checkLogin()
	wantAll(t, s.Lab("sql", "-e", "SHOW JOBS"), job)
}

func TestFullARenderedStockLabWithAWayOutIsPrivate(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	file := s.Write("open.yaml", "version: 1\npreset: plaintext\nnetwork: {outside: true}\n")
	l := newPrivateLab(s, filepath.Join(s.Dir, "rendered"), renderOffUsualPort(s, file))
	defer l.compose("down", "--timeout", "0")
	l.compose("up", "--detach")
	l.awaitFlink()
	l.checkLogin()
	l.checkAddresses()

	// The host's address on the other network is outside the lab's, and only the router leads there.
	const format = `{{range $name, $_ := .NetworkSettings.Networks}}{{$name}} {{.Gateway}} {{end}}`
	gateway := s.Run("docker", "inspect", "--format", format, l.compose("ps", "--quiet", "ports"))
	listener, err := net.Listen("tcp4", regexp.MustCompile(`_host (\S+)`).FindStringSubmatch(gateway)[1]+":0")
	s.Check(err)
	defer listener.Close()
	dial := "exec 3<>/dev/tcp/" + strings.Replace(listener.Addr().String(), ":", "/", 1)
	l.compose("exec", "-T", "taskmanager1", "timeout", "20", "bash", "-c", dial)
}

func (l *privateLab) checkLogin() {
	l.t.Helper()
	overview, sessions := l.ui+"/overview", l.gateway+"/v2/sessions"
	for _, request := range [][]string{
		{overview}, {"-d", "{}", sessions}, {l.ui + "/?token="}, {l.link + "x"},
		{"-H", "Authorization: Bearer ", overview}, {"-H", "Authorization: Bearer " + l.token[1:], overview},
	} {
		l.Equal(fmt.Sprint("a stranger's ", request), curlStatus(l.stranger, request...), "401")
	}
	loginPage := l.stranger.Run("curl", "-qs", "--noproxy", "*", "-H", "Accept: text/html", l.ui)
	wantAll(l.t, loginPage, "<pre>lab open</pre>")
	l.Equal("the owner's session", l.asOwner("-H", "Content-Type: application/json", "-d", "{}", sessions), "200")
	l.Equal("the UI's own origin", l.asOwner("-H", "Origin: "+l.ui, overview), "200")
	for _, header := range []string{"Origin: http://127.0.0.1:1", "Origin: null", "Host: rebound.example"} {
		l.Equal(header, l.asOwner("-H", header, overview)+l.asOwner("-H", header, l.gateway+"/v2/info"), "403403")
	}
	jar := l.Write("large.jar", strings.Repeat("x", 40<<20))
	l.Equal("a large upload", l.asOwner("-F", "jarfile=@"+jar, l.ui+"/jars/upload"), "200")
	l.checkBrowser()
}

func (l *privateLab) checkBrowser() {
	l.t.Helper()
	cookies, err := cookiejar.New(nil)
	l.Check(err)
	browser := &http.Client{Jar: cookies, Timeout: time.Minute}
	visit := func(url string) (arrived, page string) {
		response, err := browser.Get(url)
		l.Check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		l.Check(err)
		return response.Request.URL.String(), string(body)
	}
	home, page := visit(l.link)
	wantAll(l.t, page, "Apache Flink Web Dashboard")
	if strings.Contains(home, l.token) {
		l.t.Error("the token stays in the address bar")
	}
	_, page = visit(home + "overview")
	wantAll(l.t, page, "slots-total")
	l.Equal("the address without the cookie", curlStatus(l.stranger, home+"overview"), "401")

	neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, len(r.Cookies()))
	}))
	defer neighbour.Close()
	_, page = visit(neighbour.URL)
	l.Equal("the cookies that another port gets", page, "0")
}

// checkAddresses sends nothing to an address without a route of its own: that would leave the machine.
func (l *privateLab) checkAddresses() {
	l.t.Helper()
	const format = `{{range $name, $_ := .NetworkSettings.Networks}}{{$.Name}} {{$name}} {{.NetworkID}} {{.IPAddress}}
{{end}}`
	ids := strings.Fields(l.compose("ps", "--quiet"))
	closed := 0
	for line := range strings.Lines(l.Run("docker", append([]string{"inspect", "--format", format}, ids...)...)) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		container, network, bridge, address := words[0], words[1], "br-"+words[2][:12], words[3]
		routed := strings.Contains(l.Try("ip", "route", "get", address).Stdout, " dev "+bridge+" ")
		switch {
		case strings.HasSuffix(network, "_lab"):
			closed++
			if routed || l.Run("ip", "-4", "address", "show", "dev", bridge) != "" {
				l.t.Errorf("the host can reach %s at %s", container, address)
			}
		case strings.Contains(container, "-ports-") && routed:
			for _, port := range []string{":10001", ":10002"} {
				l.Equal("the proxy's own address", curlStatus(l.stranger, "-H", "Host: localhost", address+port), "401")
			}
		case !strings.Contains(container, "-router-"):
			l.t.Errorf("%s is on %s; a route leads there: %v", container, network, routed)
		}
	}
	if closed != len(ids) {
		l.t.Errorf("%d of %d containers are on the lab's network", closed, len(ids))
	}
}

func (l *privateLab) checkTokenIsHidden() {
	l.t.Helper()
	browser := l.Write("browser", "#!/bin/sh\necho \"$@\" >arguments.new && mv arguments.new arguments\n")
	l.Check(os.Chmod(browser, 0o755))
	l.Equal("lab open", l.Bash("BROWSER='"+browser+"' lab open"), l.link+"\n")
	var opened []byte
	l.Eventually("the browser", time.Minute, func() (err error) {
		opened, err = os.ReadFile(filepath.Join(l.Dir, "arguments"))
		return err
	})
	page := strings.TrimSpace(string(opened))
	wantAll(l.t, l.Run("cat", page), `url=`+l.link+`"`)
	inspect := append([]string{"inspect"}, strings.Fields(l.compose("ps", "--quiet"))...)
	readable := []string{l.folder, "-type", "f", "-size", "-64k", "-perm", "/044", "-exec", "cat", "{}", "+"}
	for where, text := range map[string]string{
		"the browser's arguments": page,
		"the process list":        l.Try("sh", "-c", "cat /proc/[0-9]*/cmdline").Stdout,
		"docker inspect":          l.Run("docker", inspect...),
		"lab status":              l.Lab("status") + l.Lab("status", "--json"),
		"the logs":                l.compose("logs"),
		"a file that others read": l.Run("find", readable...),
	} {
		if strings.Contains(text, l.token) {
			l.t.Errorf("the token is in %s", where)
		}
	}
}

// checkJobmanagerIsFoundAgain takes the jobmanager off the network, and brings it back at another address.
func (l *privateLab) checkJobmanagerIsFoundAgain() {
	l.t.Helper()
	jobmanager := l.compose("ps", "--quiet", "jobmanager")
	place := func() (network, address string) {
		network, address, _ = strings.Cut(l.Run("docker", "inspect", "--format",
			"{{range .NetworkSettings.Networks}}{{.NetworkID}} {{.IPAddress}}{{end}}", jobmanager), " ")
		return network, address
	}
	network, old := place()
	l.Run("docker", "network", "disconnect", network, jobmanager)
	wantAll(l.t, l.Try("lab", "status").Stdout, "the jobmanager does not answer")
	blocker := l.compose("run", "--detach", "--rm", "--entrypoint", "sleep", "kafka1", "600")
	l.Run("docker", "network", "connect", "--alias", "jobmanager", network, jobmanager)
	if _, address := place(); address == old {
		l.t.Error("the jobmanager has its old address, so this shows nothing")
	}
	l.Run("docker", "rm", "--force", blocker)
	l.awaitFlink()
}

// renderOffUsualPort renders a stock lab whose web UI is not on the port that every lab prefers.
// Plain Compose cannot move to another port, and another test's lab could take that one first.
func renderOffUsualPort(s *sandbox, file string) (output string) {
	s.t.Helper()
	usual := fmt.Sprint("127.0.0.1:", stack.UIPort)
	s.Eventually("a lab on another port", time.Minute, func() error {
		if listener, err := net.Listen("tcp4", usual); err == nil {
			defer listener.Close()
		}
		output = s.Lab("render", file, "--stock", "-o", "rendered")
		if strings.Contains(output, usual) {
			return errors.New("the port became free meanwhile")
		}
		return nil
	})
	return output
}
