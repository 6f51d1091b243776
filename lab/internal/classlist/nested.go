package classlist

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// nestedJars are the jars that Flink keeps within others, and unpacks at each start.
var nestedJars = []string{"flink-rpc-akka.jar", "flink-table-planner.jar"}

// Unnest unpacks Flink's nested jars once, so that a JVM need not do it each time it starts.
//
// It finds them inside the jars in lib, and writes uncompressed copies to folder. Containers see folder as mount.
// It also writes pointers.jar, which must be first on the class path. For each nested jar, pointers.jar holds a tiny
// jar with the same name, whose manifest points to the copy. Flink finds the tiny jar first, and unpacks only that.
func Unnest(lib, folder, mount string) error {
	outers, err := os.ReadDir(lib)
	if err != nil {
		return err
	}
	return writeJar(filepath.Join(folder, "pointers.jar"), func(pointers *zip.Writer) error {
		for _, outer := range outers {
			if err := unnestFrom(filepath.Join(lib, outer.Name()), folder, mount, pointers); err != nil {
				return fmt.Errorf("%s: %w", outer.Name(), err)
			}
		}
		return nil
	})
}

func unnestFrom(outer, folder, mount string, pointers *zip.Writer) error {
	if filepath.Ext(outer) != ".jar" {
		return nil
	}
	jar, err := zip.OpenReader(outer)
	if err != nil {
		return err
	}
	defer jar.Close()
	for _, entry := range jar.File {
		if !slices.Contains(nestedJars, entry.Name) {
			continue
		}
		if err := uncompress(entry, filepath.Join(folder, entry.Name)); err != nil {
			return err
		}
		if err := addPointer(pointers, entry.Name, path.Join(mount, entry.Name)); err != nil {
			return err
		}
	}
	return nil
}

func uncompress(nested *zip.File, target string) error {
	var content bytes.Buffer
	if err := copyEntry(&content, nested); err != nil {
		return err
	}
	jar, err := zip.NewReader(bytes.NewReader(content.Bytes()), int64(content.Len()))
	if err != nil {
		return err
	}
	return writeJar(target, func(plain *zip.Writer) error {
		for _, entry := range jar.File {
			stored, err := plain.CreateHeader(&zip.FileHeader{Name: entry.Name, Method: zip.Store})
			if err == nil {
				err = copyEntry(stored, entry)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func copyEntry(to io.Writer, entry *zip.File) error {
	from, err := entry.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	_, err = io.Copy(to, from)
	return err
}

func addPointer(pointers *zip.Writer, name, target string) error {
	entry, err := pointers.Create(name)
	if err != nil {
		return err
	}
	pointer := zip.NewWriter(entry)
	manifest, err := pointer.Create("META-INF/MANIFEST.MF")
	if err == nil {
		_, err = fmt.Fprintf(manifest, "Manifest-Version: 1.0\nClass-Path: %s\n", target)
	}
	return errors.Join(err, pointer.Close())
}

func writeJar(name string, fill func(*zip.Writer) error) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	jar := zip.NewWriter(file)
	if err := errors.Join(fill(jar), jar.Close(), file.Close()); err != nil {
		return err
	}
	// A class-data archive is valid only while its jars keep their modification times.
	// A bundle stores times in whole seconds, so the time must be a whole second from the start.
	return os.Chtimes(name, time.Time{}, time.Now().Truncate(time.Second))
}
