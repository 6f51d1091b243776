package images

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/archive"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/versions"
)

// copyPrefix starts the keys of the cache's copies of /opt/flink.
const copyPrefix = "flink-of-"

// IsCopyOfImage reports whether an entry of the cache can be made again from an image alone.
func IsCopyOfImage(key string) bool { return strings.HasPrefix(key, copyPrefix) }

// FlinkImage is an image with java and a shell, and the /opt/flink to mount in it.
type FlinkImage struct {
	Image
	// Home is a folder in the cache. Copy it, keeping the files' times, and never change it.
	Home string
}

// Flink returns the image that custom names, or the release's official image if custom is empty.
// Without a registry it builds a plain Java image, which is enough because labs mount /opt/flink.
func (s *Store) Flink(ctx context.Context, release versions.Flink, custom string) (FlinkImage, error) {
	if custom != "" {
		return s.unpackFlink(ctx, custom, func() error {
			return progress.Phase(ctx, "Pull "+custom, func() error {
				const advice = "Check flink.image, and whether its registry needs `docker login`."
				return withAdvice(s.engine.Images.Pull(ctx, custom, s.arch), advice)
			})
		})
	}
	if s.builder.mode == modeAuto {
		if flink, ok, err := s.localFlink(ctx, release); ok || err != nil {
			return flink, err
		}
	}
	var flink FlinkImage
	err := s.builder.pullOrBuild(ctx,
		func() (err error) { flink, err = s.officialFlink(ctx, release, s.pulledName(release)); return err },
		func() (err error) { flink, err = s.builtFlink(ctx, release); return err })
	return flink, err
}

// localFlink finds a release that was pulled from any registry, built or loaded from a bundle.
func (s *Store) localFlink(ctx context.Context, release versions.Flink) (flink FlinkImage, ok bool, err error) {
	if _, built := s.cache.Lookup(assembledKey(release)); built {
		flink, err = s.builtFlink(ctx, release)
		return flink, true, err
	}
	pulled, err := s.engine.Images.Names(ctx, s.pulledPrefix(release))
	if len(pulled) > 0 {
		flink, err = s.officialFlink(ctx, release, pulled[0])
	}
	return flink, len(pulled) > 0, err
}

func (s *Store) pulledPrefix(release versions.Flink) string {
	return fmt.Sprintf("%sflink:%s-%s-", prefix, release.Version, s.arch)
}

func (s *Store) pulledName(release versions.Flink) string {
	return s.pulledPrefix(release) + digest(s.builder.registry)[:12]
}

func (s *Store) officialFlink(ctx context.Context, release versions.Flink, name string) (FlinkImage, error) {
	return s.unpackFlink(ctx, name, func() error {
		official := fmt.Sprintf("flink:%s-java%d", release.Version, release.Java)
		return s.builder.pullOfficial(ctx, official, name, s.arch)
	})
}

// unpackFlink copies /opt/flink out of an image, which it pulls if it is missing.
func (s *Store) unpackFlink(ctx context.Context, name string, pull func() error) (FlinkImage, error) {
	image, err := s.builder.markUsed(s.builder.findOrCreate(ctx, name, pull))
	if err != nil {
		return FlinkImage{}, err
	}
	home, err := s.cache.Entry(ctx, copyPrefix+image.ID[:16], func(dir string) error {
		const title = "Copy /opt/flink out of its image"
		return progress.Phase(ctx, title, func() error { return s.copyFlink(ctx, name, dir) })
	})
	return FlinkImage{Image: image, Home: home}, err
}

func (s *Store) copyFlink(ctx context.Context, image, dir string) error {
	folder := archive.Folder{Dir: dir, Links: true, Rename: func(name string) string {
		_, inside, _ := strings.Cut(name, "/")
		return inside
	}}
	var untarErr error
	err := s.engine.ReadFolder(ctx, image, "/opt/flink", func(tar io.Reader) error {
		untarErr = folder.Untar(tar)
		return untarErr
	})
	hasAdvice := err != nil && problem.Of(err).Next != ""
	if untarErr != nil || ctx.Err() != nil || hasAdvice {
		return err
	}
	if dist, _ := fs.Glob(os.DirFS(dir), "lib/flink-dist*.jar"); len(dist) == 0 {
		return problem.Input("the image %s has no /opt/flink/lib/flink-dist*.jar", image).
			Try("Name an image that is laid out as the official flink image is.")
	}
	return err
}

func (s *Store) builtFlink(ctx context.Context, release versions.Flink) (flink FlinkImage, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		flink.Image, err = s.builder.use(ctx, java(release.Java, s.arch))
		return err
	})
	group.Go(func() (err error) {
		a := assembler{engine: s.engine, cache: s.cache, builder: s.builder, maven: s.Maven}
		assemble := func(dir string) error { return a.assemble(ctx, release, dir) }
		flink.Home, err = s.cache.Entry(ctx, assembledKey(release), assemble)
		return err
	})
	err = group.Wait()
	return flink, err
}
