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

// Unnest spares each start the unpacking of Flink's nested jars, and of each class in them.
// It writes them, uncompressed, from the jars in lib to folder, which containers see as mount.
// With them goes pointers.jar, which belongs first on the class path. Under their names it
// holds empty jars that lead to them, and those are all that Flink then unpacks.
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
	// An archive is tied to its jars' times, and a bundle rounds them to the second.
	return errors.Join(fill(jar), jar.Close(), file.Close(), os.Chtimes(name, time.Time{}, time.Now().Truncate(time.Second)))
}
