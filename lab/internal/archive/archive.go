// Package archive unpacks tar and zip files without ever writing outside the folder it is given.
package archive

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// Folder is where members are unpacked.
type Folder struct {
	Dir string
	// Rename returns a member's path in Dir, or "" to skip it. If it is nil, names are kept.
	Rename func(name string) string
	// Links allows symbolic and hard links, which are otherwise refused.
	Links bool
}

// Untar unpacks a tar stream, keeping the files' times and whether they can be run.
func (f Folder) Untar(stream io.Reader) error {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return eachMember(stream, func(header *tar.Header, content io.Reader) error {
		return f.unpack(root, header, content)
	})
}

// Check reads a tar stream and refuses what Untar would, but writes nothing.
func (f Folder) Check(stream io.Reader) error {
	return eachMember(stream, func(header *tar.Header, _ io.Reader) error {
		_, err := f.checkMember(header)
		return err
	})
}

func eachMember(stream io.Reader, visit func(*tar.Header, io.Reader) error) error {
	members := tar.NewReader(stream)
	for {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(header, members)
		}
		if err != nil {
			return err
		}
	}
}

// Unzip unpacks a zip file's regular files and folders.
func (f Folder) Unzip(file string) error {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	zipped, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer zipped.Close()
	for _, member := range zipped.File {
		header, err := tar.FileInfoHeader(member.FileInfo(), "")
		if err != nil {
			return err
		}
		header.Name = member.Name
		content, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(f.unpack(root, header, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (f Folder) pathOf(name string) string {
	if f.Rename == nil {
		return name
	}
	return f.Rename(name)
}

// checkMember checks that a member is safe to unpack. It returns its path in Dir, or "" if it is skipped.
func (f Folder) checkMember(header *tar.Header) (name string, err error) {
	name = strings.TrimSuffix(f.pathOf(header.Name), "/")
	isLink := header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink
	switch {
	case name == "":
		return "", nil
	case !filepath.IsLocal(name):
		return "", fmt.Errorf("the member %q lies outside the archive's folder", header.Name)
	case header.Typeflag == tar.TypeDir, header.Typeflag == tar.TypeReg, isLink && f.Links:
		return name, nil
	}
	return "", fmt.Errorf("the member %q is neither a file nor a folder", header.Name)
}

func (f Folder) unpack(root *os.Root, header *tar.Header, content io.Reader) error {
	name, err := f.checkMember(header)
	if name == "" {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(name, 0o755)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, name)
	case tar.TypeLink:
		return root.Link(f.pathOf(header.Linkname), name)
	}
	return writeFile(root, name, header.FileInfo(), content)
}

func writeFile(root *os.Root, name string, info fs.FileInfo, content io.Reader) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644|info.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return root.Chtimes(name, time.Time{}, info.ModTime())
}
