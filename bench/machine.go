//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// procField returns the value of a "name: value" line of a file under /proc, without its unit.
func procField(path, name string) (string, error) {
	content, err := os.ReadFile(path)
	match := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*?)( kB)?$`).FindSubmatch(content)
	if match == nil {
		return "", err
	}
	return string(match[1]), nil
}

// proportionalSize is the PSS of a process in MiB, and 0 for one that has ended.
func proportionalSize(pid string) (float64, error) {
	field, err := procField("/proc/"+pid+"/smaps_rollup", "Pss")
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseFloat(field, 64)
	return kibibytes / 1024, err
}

// memory is the PSS, in MiB, of every process in the running containers that have a label.
func (b *bench) memory(label string) float64 {
	total := 0.0
	for container := range strings.FieldsSeq(b.run("docker", "ps", "--quiet", "--filter", "label="+label)) {
		pids := strings.TrimPrefix(b.run("docker", "top", container, "-o", "pid"), "PID")
		for pid := range strings.FieldsSeq(pids) {
			size, err := proportionalSize(pid)
			b.check(err)
			total += size
		}
	}
	b.require(total > 0,
		"found no process of the containers with the label %s: the engine must run on this host", label)
	return total
}

// diskSize is the space, in MiB, that a file or folder takes.
func (b *bench) diskSize(path string) float64 {
	var kibibytes float64
	_, err := fmt.Sscan(b.run("du", "-sk", path), &kibibytes)
	b.check(err)
	return kibibytes / 1024
}

func describeMachine() string {
	// A value that the kernel does not give is left empty.
	processor, _ := procField("/proc/cpuinfo", "model name")
	memory, _ := procField("/proc/meminfo", "MemTotal")
	kibibytes, _ := strconv.Atoi(memory)
	return fmt.Sprintf("Linux on %s, %d cores (%s), %d GiB of memory.\n",
		runtime.GOARCH, runtime.NumCPU(), processor, (kibibytes+1<<19)>>20)
}
