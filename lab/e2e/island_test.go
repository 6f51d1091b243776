//go:build e2e && linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// island is a machine with no network: an empty Docker engine and an empty cache,
// in network and mount namespaces of their own. Making one takes root.
type island struct {
	*sandbox
	// root has a short path, because the engine's sockets must.
	root string
	// holder is the process that keeps the namespaces.
	holder string
	enter  []string
	engine *exec.Cmd
}

func newIsland(t *testing.T) *island {
	t.Helper()
	if os.Getuid() != 0 {
		t.Fatal("this test starts a second Docker engine, which takes root")
	}
	i := &island{sandbox: newSandbox(t)}
	var err error
	i.root, err = os.MkdirTemp("", "island")
	i.Check(err)
	i.Check(os.Chmod(i.root, 0o755))
	t.Cleanup(func() { i.Check(os.RemoveAll(i.root)) })

	holder := exec.Command("cat")
	holder.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS}
	input, err := holder.StdinPipe()
	i.Check(err)
	i.Check(holder.Start())
	t.Cleanup(func() { i.Check(input.Close()); i.Check(holder.Wait()) })

	i.holder = strconv.Itoa(holder.Process.Pid)
	i.enter = []string{"--target", i.holder, "--net", "--mount", "--", "env", "--chdir", i.Dir}
	i.Env = []string{
		"DOCKER_HOST=" + i.socket(), "DOCKER_CONTEXT=",
		"LAB_CACHE=" + filepath.Join(i.root, "cache"), "LAB_IMAGES=auto",
	}
	i.Run("ip", "link", "set", "lo", "up")
	i.startEngine()
	t.Cleanup(i.stopEngine)
	return i
}

func (i *island) socket() string { return "unix://" + filepath.Join(i.root, "docker.sock") }

// Listen opens a port on the island's loopback, through which the test can give it a way out.
func (i *island) Listen() net.Listener {
	i.t.Helper()
	there, err := os.Open(filepath.Join("/proc", i.holder, "ns", "net"))
	i.Check(err)
	defer there.Close()
	// The thread must return to its own namespace and stay alive. If it ended, an engine that it had started
	// would get Pdeathsig.
	runtime.LockOSThread()
	here, err := os.Open("/proc/thread-self/ns/net")
	i.Check(err)
	defer here.Close()
	i.Check(unix.Setns(int(there.Fd()), unix.CLONE_NEWNET))
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	i.Check(unix.Setns(int(here.Fd()), unix.CLONE_NEWNET))
	runtime.UnlockOSThread()
	i.Check(err)
	return listener
}

// Command prepares a program to run on the island.
func (i *island) Command(args ...string) *exec.Cmd {
	return i.sandbox.Command("nsenter", append(i.enter, args...)...)
}

// Try runs a program on the island. Words such as NAME=value before it set its environment.
func (i *island) Try(args ...string) outcome {
	i.t.Helper()
	return i.sandbox.Try("nsenter", append(i.enter, args...)...)
}

// Run is Try for a program that must succeed.
func (i *island) Run(args ...string) string {
	i.t.Helper()
	return i.sandbox.Run("nsenter", append(i.enter, args...)...)
}

// Fails is Try for a program that must exit with a code, and say all of the texts.
func (i *island) Fails(code int, texts []string, args ...string) {
	i.t.Helper()
	got := i.Try(args...)
	for _, text := range texts {
		if got.Code != code || !strings.Contains(got.Stdout+got.Stderr, text) {
			i.t.Errorf("%v: want exit code %d and %q, got %+v", args, code, text, got)
		}
	}
}

func (i *island) startEngine() {
	i.t.Helper()
	// The one small pool has room for the two networks of one lab.
	config := i.Write("daemon.json", fmt.Sprintf(`{
		"hosts": [%q], "data-root": "%[2]s/data", "exec-root": "%[2]s/run", "pidfile": "%[2]s/pid",
		"bridge": "none", "log-level": "error", "default-address-pools": [{"base": "172.31.0.0/23", "size": 24}]
	}`, i.socket(), i.root))
	name := filepath.Base(i.root)
	i.engine = exec.Command("nsenter", append(i.enter, "dockerd", "--config-file", config,
		"--containerd-namespace", name, "--containerd-plugins-namespace", "plugins."+name)...)
	i.engine.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	log, err := os.Create(filepath.Join(i.root, "engine.log"))
	i.Check(err)
	defer log.Close()
	i.engine.Stderr = log
	i.Check(i.engine.Start())
	i.Eventually("the second engine", 2*time.Minute, func() error {
		if i.Try("docker", "version").Code == 0 {
			return nil
		}
		text, _ := os.ReadFile(log.Name())
		return fmt.Errorf("it does not answer:\n%s", text)
	})
}

func (i *island) stopEngine() {
	i.t.Helper()
	if i.engine != nil {
		i.Check(i.engine.Process.Signal(syscall.SIGTERM))
		i.Check(i.engine.Wait())
		i.engine = nil
	}
}
