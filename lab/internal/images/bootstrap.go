package images

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images/mirrors"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

const cleanupTimeout = 20 * time.Second

// bootstrap builds a Debian base image from packages, on the host.
func (b *builder) bootstrap(ctx context.Context, r recipe) error {
	const alternative = "set LAB_REGISTRY to a mirror that you can reach, or load a bundle with `lab bundle load`."
	if runtime.GOOS != "linux" {
		return problem.Env("without a registry, the base image can be built only on Linux").
			Try("Instead, " + alternative)
	}
	if _, err := exec.LookPath("mmdebstrap"); err != nil {
		return problem.Env("building the base image needs mmdebstrap, which is not installed").
			Try("Install the packages mmdebstrap and debian-archive-keyring (and uidmap, unless you are root), " +
				"or " + alternative)
	}
	return progress.Phase(ctx, "Build the image debian:"+r.tag, func() error {
		return b.cache.Scratch(func(dir string) error {
			tarball, err := os.Create(filepath.Join(dir, "root.tar"))
			if err != nil {
				return err
			}
			defer tarball.Close()
			if err := mmdebstrap(ctx, r, tarball); err != nil {
				return err
			}
			if _, err := tarball.Seek(0, io.SeekStart); err != nil {
				return err
			}
			return b.engine.Images.Import(ctx, tarball, r.name(), r.arch, "LABEL lab.image=debian")
		})
	})
}

func mmdebstrap(ctx context.Context, r recipe, tarball *os.File) error {
	host := mirrors.ReadApt(ctx)
	args := []string{
		"--variant=apt", "--format=tar", "--architectures=" + r.arch,
		"--dpkgopt=" + template("dpkg.cfg"), "--aptopt=" + host.Connection,
		`--customize-hook=rm -f "$1/etc/apt/apt.conf.d/99mmdebstrap" "$1/etc/resolv.conf" "$1/etc/hostname"`,
	}
	var sources []string
	if host.Mirror != "" {
		args = append(args, `--customize-hook=rm -f "$1/etc/apt/sources.list"`)
		sources = []string{"-"} // a mirror's address may hold a password, so it goes through stdin
	}
	// The shell sets the umask, which would otherwise decide who may read the image's files.
	shell := []string{"-c", `umask 022 && exec mmdebstrap "$@"`, "sh"}
	command := exec.CommandContext(ctx, "sh", slices.Concat(shell, args, []string{r.tag, "-"}, sources)...)
	var log strings.Builder
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(host.Sources(r.tag)), tarball, &log
	// Interrupt mmdebstrap rather than kill it, so that it unmounts and removes its temporary folder.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = cleanupTimeout
	if err := command.Run(); err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		text := hideLogins(log.String())
		return problem.Env("cannot build Debian %s for %s: %s", r.tag, r.arch, firstAptError(text)).
			WithLog(text).Try("%s", bootstrapAdvice(text))
	}
	return nil
}

func firstAptError(log string) string {
	for line := range strings.Lines(log) {
		if reason, ok := strings.CutPrefix(line, "E: "); ok {
			return strings.TrimSpace(reason)
		}
	}
	return engine.LastLine(log)
}

func bootstrapAdvice(log string) string {
	switch {
	case strings.Contains(log, "No space left on device"):
		return "The disk is full. Free some space in LAB_CACHE and TMPDIR, then run the command again."
	case strings.Contains(log, "arch-test"), strings.Contains(log, "binfmt"), strings.Contains(log, "qemu"):
		return "Building for another processor needs the packages qemu-user-static, binfmt-support and arch-test."
	case strings.Contains(log, "NO_PUBKEY"), strings.Contains(log, "not signed"):
		return "Install or update the package debian-archive-keyring."
	case strings.Contains(log, "subuid"), strings.Contains(log, "newuidmap"),
		strings.Contains(log, "unable to pick chroot mode"):
		return "Install the package uidmap, and check that /etc/subuid and /etc/subgid have a line for you."
	}
	return networkAdvice
}
