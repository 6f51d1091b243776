package bundle

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// member is one file of the zip.
type member struct {
	name  string
	write func(io.Writer) error
}

// writeFile always takes the same temporary name, so the next run reuses what a killed one left.
func writeFile(ctx context.Context, path string, members []member) error {
	partial := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lab-partial")
	_ = os.Remove(partial) // if it stays, creating it says why
	file, err := os.OpenFile(partial, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	if err := errors.Join(writeZip(ctx, file, members), file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

func writeZip(ctx context.Context, file *os.File, members []member) error {
	zipped := zip.NewWriter(file)
	zipped.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor(zstd.WithEncoderLevel(zstd.SpeedFastest)))
	for _, m := range members {
		w, err := zipped.CreateHeader(&zip.FileHeader{Name: m.name, Method: zstd.ZipMethodWinZip})
		if err == nil {
			err = m.write(w)
		}
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	if err := errors.Join(zipped.SetComment(strings.Repeat("0", checksumLen)), zipped.Close()); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	sum, err := checksum(ctx, file, size)
	if err != nil {
		return err
	}
	_, err = file.WriteAt([]byte(sum), size-checksumLen)
	return err
}

func writeTar(w io.Writer, dir string) error {
	files := tar.NewWriter(w)
	if err := files.AddFS(os.DirFS(dir)); err != nil {
		return err
	}
	return files.Close()
}
