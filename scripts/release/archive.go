package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
)

func writeArchive(file, dir string, write func(io.Writer, fs.FS) error) error {
	archive, err := os.Create(file)
	if err != nil {
		return err
	}
	return errors.Join(write(archive, os.DirFS(dir)), archive.Close())
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func writeTarGz(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return addToTar(archive, files, name)
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}

// addToTar leaves out the owner and mode, which come from whoever builds the release.
func addToTar(archive *tar.Writer, files fs.FS, name string) error {
	content, readErr := fs.ReadFile(files, name)
	info, statErr := fs.Stat(files, name)
	if err := errors.Join(readErr, statErr); err != nil {
		return err
	}
	header := &tar.Header{Name: name, Size: info.Size(), ModTime: info.ModTime(), Mode: 0o644}
	if path.Base(name) == "lab" {
		header.Mode = 0o755
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}
