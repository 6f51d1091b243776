package bundle

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/archive"
	"flinklab/lab/internal/images"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
)

const (
	maxManifestBytes = 1 << 20
	maxUnpackedGiB   = 64
)

// Bundle is an open bundle that has passed every check.
type Bundle struct {
	Manifest
	file   *os.File
	zipped *zip.Reader
}

// Open reads all of a bundle, and refuses one that is damaged or that this machine cannot use. It changes nothing.
func Open(ctx context.Context, path string) (*Bundle, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, problem.Input("cannot read the bundle: %w", err).Try("Name a file that `lab bundle save` wrote.")
	}
	b := &Bundle{file: file}
	err = progress.Phase(ctx, "Check the bundle", func() error { return b.check(ctx) })
	if err == nil {
		return b, nil
	}
	_ = b.Close()
	if _, explained := errors.AsType[*problem.Problem](err); explained || ctx.Err() != nil {
		return nil, err
	}
	return nil, problem.Input("%s is damaged or is not a bundle: %w", path, err).
		Try("Copy it again from where it was saved.")
}

// Close closes the bundle's file.
func (b *Bundle) Close() error { return b.file.Close() }

func (b *Bundle) check(ctx context.Context) error {
	info, err := b.file.Stat()
	if err != nil {
		return err
	}
	if b.zipped, err = zip.NewReader(b.file, info.Size()); err != nil {
		return err
	}
	b.zipped.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	sum, err := checksum(ctx, b.file, info.Size())
	if err != nil {
		return err
	}
	if sum != b.zipped.Comment {
		return errors.New("its checksum does not match")
	}
	if err := b.read(ctx, manifestMember, func(r io.Reader) error {
		return json.NewDecoder(io.LimitReader(r, maxManifestBytes)).Decode(&b.Manifest)
	}); err != nil {
		return err
	}
	if err := b.checkManifest(); err != nil {
		return err
	}
	return b.checkFolders(ctx)
}

func (b *Bundle) checkManifest() error {
	if b.Format != format {
		return problem.Input("the bundle has format %d, and this lab reads format %d", b.Format, format).
			Try("Use the release of lab that saved it.")
	}
	if here := "linux/" + runtime.GOARCH; b.Platform != here {
		return problem.Input("the bundle is for %s, and this machine needs %s", b.Platform, here).
			Try("Ask for one saved with `lab bundle save --platform %s`.", here)
	}
	room := uint64(maxUnpackedGiB << 30)
	for _, file := range b.zipped.File {
		if file.UncompressedSize64 > room {
			return problem.Input("the bundle holds more than the limit of %d GiB", maxUnpackedGiB).
				Try("Save several smaller ones.")
		}
		room -= file.UncompressedSize64
	}
	return nil
}

func (b *Bundle) checkFolders(ctx context.Context) error {
	var folders []string
	for _, key := range b.Entries {
		folders = append(folders, entryMember(key))
	}
	if b.Repository {
		folders = append(folders, repositoryMember)
	}
	for _, name := range folders {
		if err := b.read(ctx, name, archive.Folder{}.Check); err != nil {
			return err
		}
	}
	return b.read(ctx, imagesMember, func(io.Reader) error { return nil })
}

func (b *Bundle) read(ctx context.Context, name string, use func(io.Reader) error) error {
	content, err := b.zipped.Open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	return use(interruptible{ctx, content})
}

// Load puts the bundle's images in the engine and its files in the cache. What is there already is kept.
func (b *Bundle) Load(ctx context.Context, host *stack.Host) error {
	if b.Recipes != images.Recipes() {
		progress.Notice(ctx, "Another release of lab saved this bundle. "+
			"This one builds its images differently, and may still need the network.")
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return progress.Phase(ctx, "Load the images", func() error {
			return b.read(ctx, imagesMember, func(tar io.Reader) error { return host.Engine.Images.Load(ctx, tar) })
		})
	})
	group.Go(func() error {
		return progress.Phase(ctx, "Fill the cache", func() error { return b.loadFolders(ctx, host) })
	})
	return group.Wait()
}

func (b *Bundle) loadFolders(ctx context.Context, host *stack.Host) error {
	unpack := func(name string) func(dir string) error {
		return func(dir string) error { return b.read(ctx, name, archive.Folder{Dir: dir}.Untar) }
	}
	for _, key := range b.Entries {
		if _, err := host.Cache.Entry(ctx, key, unpack(entryMember(key))); err != nil {
			return err
		}
	}
	if !b.Repository {
		return nil
	}
	return host.Cache.Workspace(ctx, images.JobRepository, unpack(repositoryMember))
}
