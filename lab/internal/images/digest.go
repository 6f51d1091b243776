package images

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"flinklab/lab/internal/problem"
)

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func fileDigest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// folderDigest is one checksum for the names and contents of a folder's files.
func folderDigest(dir string) (string, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, file := range files {
		sum, err := fileDigest(filepath.Join(dir, file.Name()))
		if err != nil {
			return "", err
		}
		parts = append(parts, file.Name(), sum)
	}
	return digest(parts...), nil
}

func verify(name, sum, pinned string) error {
	if sum != pinned {
		return problem.Env("the download of %s is not the released one: its SHA-256 is %s, not %q", name, sum, pinned).
			Try(checksumAdvice)
	}
	return nil
}
