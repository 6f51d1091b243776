//go:build linux

package main

import (
	"crypto/rand"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"
)

//go:embed baseline
var baselineFiles embed.FS

// baseline runs a setup by hand, from the files in baseline/. Its exported fields and methods fill them in.
type baseline struct {
	setup
	b *bench

	Project, User, Password            string
	FlinkImage, KafkaImage, ToolsImage string
	// FlinkHome is an /opt/flink with the connector in it, ready to be copied. Its configuration is replaced.
	FlinkHome string
	// FlinkConfig is the name of Flink's configuration file, and JavaOptions what that holds as shipped.
	FlinkConfig, JavaOptions string
	Slots                    int
}

// newBaseline does what is done once and not timed: it gets lab's own images and connector, and writes the files.
func newBaseline(b *bench, s setup, labFile string) *baseline {
	h := &baseline{
		setup: s, b: b, Slots: slots, Password: rand.Text(), FlinkHome: b.path("rendered/jobmanager"),
		Project: filepath.Base(b.dir), User: fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()),
	}
	rendered := b.path("rendered")
	b.lab("render", labFile, "--stock", "-o", rendered)
	images := b.imagesOf(rendered)
	h.FlinkImage, h.KafkaImage, h.ToolsImage = images["jobmanager"], images["kafka1"], images["ports"]
	h.readFlinkConfig()
	h.writeFiles()
	b.cleanups = append(b.cleanups, h.down)
	return h
}

// imagesOf returns the image of each service in a folder's compose file.
func (b *bench) imagesOf(dir string) map[string]string {
	var project struct {
		Services map[string]struct{ Image string }
	}
	b.decode(b.run("docker", "compose", "--project-directory", dir, "config", "--format", "json"), &project)
	images := map[string]string{}
	for name, service := range project.Services {
		images[name] = service.Image
	}
	return images
}

func (h *baseline) readFlinkConfig() {
	h.FlinkConfig = "flink-conf.yaml"
	if _, err := os.Stat(filepath.Join(h.FlinkHome, "conf", h.FlinkConfig)); err != nil {
		h.FlinkConfig = "config.yaml"
	}
	shipped := h.b.read(filepath.Join(h.FlinkHome, "conf", h.FlinkConfig))
	if line := regexp.MustCompile(`(?m)^env\.java\.opts\.all: (.+)$`).FindStringSubmatch(shipped); line != nil {
		h.JavaOptions = line[1]
	}
}

func (h *baseline) writeFiles() {
	h.b.check(fs.WalkDir(baselineFiles, "baseline", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := template.ParseFS(baselineFiles, name)
		if err != nil {
			return err
		}
		var text strings.Builder
		err = file.Execute(&text, h)
		h.b.write(name, text.String())
		return err
	}))
}

func (h *baseline) Kerberos() bool { return h.preset == "kerberos" }

func (h *baseline) BrokerIDs() []int { return []int{1, 2, 3}[:h.Brokers] }

func (h *baseline) TaskmanagerIDs() []int { return []int{1, 2, 3}[:h.Taskmanagers] }

func (*baseline) column() column { return byHand }

func (h *baseline) run(program string, args ...string) string {
	command := h.b.command(program, args...)
	command.Dir = h.b.path("baseline")
	return h.b.output(command)
}

// kcat returns docker's arguments for running kcat in the stack.
func (h *baseline) kcat(args ...string) []string {
	exec := []string{"exec", h.Project + "-tools-1", "timeout", "300", "kcat", "-q", "-F", "/conf/kcat.conf"}
	return append(exec, args...)
}

func (h *baseline) up() { h.run("bash", "up.sh") }

func (h *baseline) produce(topic, file string) {
	h.b.check(os.Link(file, h.b.path("baseline/conf/"+topic+".jsonl")))
	h.run("docker", h.kcat("-P", "-t", topic, "-l", "/conf/"+topic+".jsonl")...)
}

func (h *baseline) sql(statements string) {
	options := h.b.read(h.b.path("baseline/conf/options.sql"))
	h.b.write("baseline/conf/job.sql", strings.ReplaceAll(statements, "${kafka}", options))
	output := h.run("docker", "compose", "run", "--rm", "-T", "sql-client", "-f", "/conf/job.sql")
	h.b.require(!strings.Contains(output, "[ERROR]"), "the SQL client failed:\n%s", output) // it exits 0 even then
}

func (h *baseline) consume(topic string, count int, w io.Writer) {
	h.b.stream(h.b.command("docker", h.kcat("-C", "-t", topic, "-o", "beginning", "-c", strconv.Itoa(count))...), w)
}

func (h *baseline) label() string { return "com.docker.compose.project=" + h.Project }

func (h *baseline) jobs() string {
	return h.b.jobsAt("http://" + h.run("docker", "compose", "port", "jobmanager", "8081"))
}

func (h *baseline) down() {
	h.b.run("docker", "compose", "--project-name", h.Project, "down", "--timeout", "0")
	h.b.run("bash", "-c", "rm -rf baseline/{jobmanager,taskmanager?,sql-client,conf/*.keytab,conf/*.jsonl}")
}
