package classlist

import (
	"archive/zip"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write merges the *.loaded and *.lambdas logs that JVMs left in a folder into
// the file "classes" there. Mounts maps the folders that hold jars in the
// containers, each with a final slash, to the same folders on the host.
func Write(folder string, mounts map[string]string, java int) error {
	sources := sources{mounts: mounts, java: java, jars: map[string]*zip.ReadCloser{}}
	defer sources.close()
	list := List{Archivable: sources.archivable}
	if err := readAll(folder, "*.loaded", list.AddLog); err != nil {
		return err
	}
	if err := readAll(folder, "*.lambdas", list.AddLambdas); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "classes"), []byte(list.String()), 0o600)
}

func readAll(folder, pattern string, add func(string)) error {
	names, err := fs.Glob(os.DirFS(folder), pattern)
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		add(string(content))
	}
	return err
}

// sources knows which classes a dump can read.
type sources struct {
	mounts map[string]string
	java   int
	jars   map[string]*zip.ReadCloser
}

func (s sources) archivable(name, source string, customLoader bool) bool {
	inJDK := source == "shared objects file" || strings.HasPrefix(source, "jrt:")
	if inJDK || strings.HasPrefix(source, "/opt/kafka/") {
		return !customLoader
	}
	jar := s.open(source)
	if jar == nil || s.java >= 17 {
		return jar != nil
	}
	// Java 11 does not archive classes from before Java 6. Its dump fails if a custom loader's class extends one.
	const java6 = 50
	file, err := jar.Open(name + ".class")
	if err != nil {
		return false
	}
	defer file.Close()
	var header struct {
		Magic        uint32
		Minor, Major uint16
	}
	return binary.Read(file, binary.BigEndian, &header) == nil && header.Major >= java6
}

// open returns nil for a source that is not a jar inside the mounts.
func (s sources) open(source string) *zip.ReadCloser {
	if jar, tried := s.jars[source]; tried {
		return jar
	}
	s.jars[source] = nil
	for mount, folder := range s.mounts {
		if name, mounted := strings.CutPrefix(source, mount); mounted {
			s.jars[source], _ = zip.OpenReader(filepath.Join(folder, name))
		}
	}
	return s.jars[source]
}

func (s sources) close() {
	for _, jar := range s.jars {
		if jar != nil {
			_ = jar.Close()
		}
	}
}
