package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

// A bundle is a zip file with these members, and a tar file for each of the manifest's entries.
// The zip's comment, and so the file's last bytes, is the SHA-256 of all bytes before it.
const (
	manifestMember   = "bundle.json"
	imagesMember     = "images.tar"
	repositoryMember = "maven.tar"

	format      = 1
	checksumLen = 2 * sha256.Size
)

func entryMember(key string) string { return "cache/" + key + ".tar" }

// Manifest says what a bundle holds.
type Manifest struct {
	Format   int    `json:"format"`
	Platform string `json:"platform"`
	// Recipes tells which releases of lab can use the images.
	Recipes string `json:"recipes"`
	// Contents are the names that it was saved for.
	Contents []string `json:"contents"`
	Images   []string `json:"images"`
	Entries  []string `json:"entries"`
	// Repository says that it holds the Maven repository of job builds.
	Repository bool `json:"repository"`
}

// archOf reads a platform such as "linux/arm64" or "arm64".
func archOf(platform string) (string, error) {
	known := []string{"amd64", "arm64"}
	arch := strings.ToLower(platform)
	// Containers are Linux on every host, so only the processor counts.
	for _, system := range []string{"linux/", "darwin/", "windows/"} {
		arch = strings.TrimPrefix(arch, system)
	}
	arch = strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64", "/v8", "").Replace(arch)
	if !slices.Contains(known, arch) {
		return "", problem.Input("unknown platform %q", platform).Try("Choose linux/amd64 or linux/arm64.")
	}
	return arch, nil
}

// checksum digests all of a bundle but the place of the checksum.
func checksum(ctx context.Context, file io.ReaderAt, size int64) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, interruptible{ctx, io.NewSectionReader(file, 0, size-checksumLen)})
	return hex.EncodeToString(hash.Sum(nil)), err
}

// interruptible is a reader that ends with its context.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
