// Command release builds lab's archives, Debian packages and their checksums.
// It runs in the root of the checkout, through `task release`.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// release is the build of one version.
type release struct {
	version string
	// out receives the finished files, and work everything else.
	out, work string
}

const allPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the folder to write to")
	platforms := flag.String("platforms", allPlatforms, "what to build for")
	flag.Parse()
	if err := build(*out, strings.Fields(*platforms)); err != nil {
		log.Fatal("release: ", err)
	}
}

func build(out string, platforms []string) error {
	version, err := newestVersion()
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "lab-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	r := release{version: version, out: out, work: work}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	if err := r.writeCompletions(); err != nil {
		return err
	}
	var files []string
	for _, platform := range platforms {
		made, err := r.buildPlatform(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		log.Print(strings.Join(made, "\n"))
		files = append(files, made...)
	}
	return writeChecksums(filepath.Join(out, "SHA256SUMS"), files)
}

// newestVersion is the first version in the changelog, the one place that states it.
func newestVersion() (string, error) {
	changelog, err := os.ReadFile("CHANGELOG.md")
	if err != nil {
		return "", err
	}
	heading := regexp.MustCompile(`(?m)^## (\d+\.\d+\.\d+\S*)`).FindSubmatch(changelog)
	if heading == nil {
		return "", errors.New(`CHANGELOG.md has no heading such as "## 1.2.3"`)
	}
	return string(heading[1]), nil
}

func (r release) writeCompletions() error {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		script, err := run(nil, "go", "run", "./lab", "completion", shell)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(r.work, "lab."+shell), script, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// buildPlatform returns the paths of the platform's archive and, for Linux, its package.
func (r release) buildPlatform(platform string) ([]string, error) {
	system, arch, _ := strings.Cut(platform, "/")
	name := fmt.Sprintf("lab_%s_%s_%s", r.version, system, arch)
	staged := filepath.Join(r.work, name)
	if err := r.stage(filepath.Join(staged, name), system, arch); err != nil {
		return nil, err
	}
	if system == "windows" {
		archive := filepath.Join(r.out, name+".zip")
		return []string{archive}, writeArchive(archive, staged, writeZip)
	}
	archive := filepath.Join(r.out, name+".tar.gz")
	if err := writeArchive(archive, staged, writeTarGz); err != nil {
		return nil, err
	}
	if system != "linux" {
		return []string{archive}, nil
	}
	deb := filepath.Join(r.out, fmt.Sprintf("lab_%s_%s.deb", r.version, arch))
	env := []string{
		"VERSION=" + r.version, "ARCH=" + arch, "STAGED=" + filepath.Join(staged, name), "COMPLETIONS=" + r.work,
	}
	nfpm := filepath.Join("bin", "tools", "nfpm")
	_, err := run(env, nfpm, "package", "--config", "scripts/release/nfpm.yaml", "--target", deb)
	return []string{archive, deb}, err
}

// stage fills dir with the program and its manual.
func (r release) stage(dir, system, arch string) error {
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "CHANGELOG.md", "LICENSE"} {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	_, err := run([]string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}, "go", "build", "-trimpath",
		"-ldflags=-s -w -X flinklab/lab/internal/cli.release="+r.version, "-o", dir+string(filepath.Separator), "./lab")
	return err
}

// writeChecksums writes what `sha256sum --check` reads.
func writeChecksums(path string, files []string) error {
	var sums []byte
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), filepath.Base(file))
	}
	return os.WriteFile(path, sums, 0o644)
}

func run(env []string, program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return output, nil
}
