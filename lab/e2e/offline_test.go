//go:build e2e && linux

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Filling a second engine is slow, so this one test has all the checks that must not touch the shared engine.
func TestFullOfflineMachine(t *testing.T) {
	t.Parallel()
	trainer := newSandbox(t)
	bundle := filepath.Join(trainer.Dir, "class.bundle")
	trainer.Lab("bundle", "save", "first-pipeline", "kerberos", "datastream-job", "-o", bundle)

	i := newIsland(t)
	i.Fails(3, []string{"lab bundle load"}, "lab", "up", "kerberos")
	refusesDamage(i, bundle)
	survivesAFullDisk(i, bundle)
	i.Run("lab", "bundle", "load", bundle)
	runsAWorkshop(i)
	buildsAnEditedJob(i)

	i.Run("lab", "up", "kerberos")
	i.Fails(3, []string{"default-address-pools"}, "lab", "up", "plaintext")
	survivesAnEngineRestart(i)
	followsContexts(i)
	explainsHostProblems(i)
	prunesAllButWhatIsInUse(i)
}

func refusesDamage(i *island, bundle string) {
	i.Run("cp", bundle, "damaged.bundle")
	i.Run("dd", "if=/dev/zero", "of=damaged.bundle", "bs=64", "count=1", "seek=1000000", "conv=notrunc")
	i.Fails(2, []string{"damaged"}, "lab", "bundle", "load", "damaged.bundle")
	entries, _ := filepath.Glob(filepath.Join(i.root, "cache", "*", "entries", "*"))
	if images := i.Run("docker", "images", "--quiet"); images != "" || len(entries) > 0 {
		i.t.Fatalf("a refused bundle left %s %v", images, entries)
	}
}

func survivesAFullDisk(i *island, bundle string) {
	small := filepath.Join(i.root, "small")
	i.Check(os.Mkdir(small, 0o700))
	i.Run("mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", small)
	i.Fails(3, []string{"disk is full", "LAB_CACHE"}, "LAB_CACHE="+small, "lab", "bundle", "load", bundle)
	i.Fails(3, []string{"✗ cache"}, "LAB_CACHE="+small, "lab", "doctor")
	i.Run("mount", "-o", "remount,size=2g", small)
	i.Run("LAB_CACHE="+small, "lab", "bundle", "load", bundle)
	i.Run("umount", small)
}

func runsAWorkshop(i *island) {
	cached := func() string { return i.Run("sh", "-c", `ls "$LAB_CACHE"/*/entries`) }
	loaded := cached()
	i.Run("lab", "workshop", "start", "first-pipeline")
	for range 2 {
		if got := i.Try("lab", "workshop", "check"); got.Code != 1 {
			i.t.Fatalf("checking an unsolved lesson: %+v", got)
		}
		// A check gives a query only seconds, which a busy machine can miss, so it is repeated as an attendee would.
		i.Try("lab", "workshop", "solve")
		i.Eventually("the solved lesson to pass", 3*time.Minute, func() error {
			if got := i.Try("lab", "workshop", "check"); got.Code != 0 {
				return errors.New(got.Stdout + got.Stderr)
			}
			return nil
		})
		i.Run("lab", "workshop", "next")
	}
	i.Run("lab", "down", "--purge")
	if now := cached(); now != loaded {
		i.t.Errorf("the bundle held:\n%sbut the workshop needed:\n%s", loaded, now)
	}
}

func survivesAnEngineRestart(i *island) {
	i.Run("lab", "produce", "kept", i.Write("kept.txt", "before the restart\n"), "--name", "kerberos")
	i.stopEngine()
	i.Fails(3, []string{"no Docker engine answers", "Start it"}, "lab", "status", "--name", "kerberos")
	i.startEngine()
	i.Run("lab", "up", "kerberos")
	if records := i.Run("lab", "consume", "kept", "--name", "kerberos"); records != "before the restart\n" {
		i.t.Errorf("after the restart the topic holds %q", records)
	}
}

func buildsAnEditedJob(i *island) {
	i.Run("cp", "-R", filepath.Join(os.Getenv("REPO"), "scenarios", "datastream-job"), "edited")
	const added = "edited/job/src/main/java/Added.java"
	i.Write(added, "class Added { int broken }")
	i.Fails(1, []string{"src/main/java/Added.java:[1,", "';' expected"}, "lab", "pull", "edited")
	i.Write(added, "class Added {}")
	i.Run("lab", "run", "edited")
}

func followsContexts(i *island) {
	// DOCKER_HOST is unset. If lab ignored the context, it would use the shared engine and not find its containers.
	withContext := []string{"DOCKER_HOST=", "DOCKER_CONFIG=" + filepath.Join(i.root, "cli")}
	i.Run(append(withContext, "docker", "context", "create", "island", "--docker", "host="+i.socket())...)
	i.Run(append(withContext, "docker", "context", "use", "island")...)
	i.Run(append(withContext, "lab", "down", "--name", "kerberos")...)
	if left := i.Run("docker", "ps", "--all", "--quiet"); left != "" {
		i.t.Fatalf("down left %s", left)
	}
	i.Run(append(withContext, "lab", "up", "kerberos")...)
}

// oldCompose is a plugin that the docker CLI accepts, and that can only print its version.
const oldCompose = `#!/bin/sh
case "$*" in
docker-cli-plugin-metadata) echo '{"SchemaVersion": "0.1.0", "Vendor": "test"}' ;;
"compose version"*) echo 2.3.3 ;;
*) exit 1 ;;
esac
`

func explainsHostProblems(i *island) {
	i.Fails(3, []string{"on another machine", "unset DOCKER_HOST"},
		"DOCKER_HOST=ssh://me@engine.invalid", "lab", "up", "kerberos")
	i.Fails(3, []string{"no permission", "usermod"},
		"setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups", "lab", "ls")
	program := strings.TrimSpace(i.Run("sh", "-c", "command -v lab"))
	i.Fails(3, []string{"Docker is not installed"},
		"DOCKER_HOST=unix://"+i.root+"/absent.sock", "PATH="+i.Dir, program, "up", "kerberos")

	old := i.Write("old/cli-plugins/docker-compose", oldCompose)
	i.Check(os.Chmod(old, 0o755))
	i.Fails(3, []string{"2.3.3", "too old", "2.20 or later"},
		"DOCKER_CONFIG="+filepath.Join(i.Dir, "old"), "lab", "up", "plaintext")
}

func prunesAllButWhatIsInUse(i *island) {
	removed := i.Run("lab", "prune", "--images", "--cache")
	removedJDK := strings.Contains(removed, "image localhost/lab/jdk")
	removedKafka := strings.Contains(removed, "image localhost/lab/kafka")
	if !removedJDK || removedKafka {
		i.t.Errorf("prune:\n%s", removed)
	}
	i.Run("lab", "consume", "kept", "--name", "kerberos")
	i.Run("lab", "down", "--all", "--purge")
	i.Run("lab", "prune", "--images")
	if left := i.Run("docker", "images", "--quiet"); left != "" {
		i.t.Errorf("images left: %s", left)
	}
}
