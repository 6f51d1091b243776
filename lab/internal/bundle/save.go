package bundle

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"flinklab/lab/internal/images"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
)

// Target is where a bundle goes, and which processor it is for.
type Target struct{ path, arch string }

// NewTarget checks a path and a platform. It refuses to replace a file that is not a bundle.
func NewTarget(path, platform string) (Target, error) {
	arch, err := archOf(platform)
	if err != nil {
		return Target{}, err
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return Target{}, problem.Input("there is no folder %s", filepath.Dir(path)).
			Try("Make it, or choose another with -o.")
	}
	if _, err := os.Lstat(path); err == nil && !looksLikeBundle(path) {
		return Target{}, problem.Input("%s exists and is not a bundle", path).
			Try("Remove it, or choose another name with -o.")
	}
	return Target{path, arch}, nil
}

func looksLikeBundle(path string) bool {
	zipped, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer zipped.Close()
	return len(zipped.File) > 0 && zipped.File[0].Name == manifestMember
}

// Save fetches the needs and writes them as one file, which appears whole or not at all.
// The host must be newly opened: the bundle gets every image and jar that the host has used.
func Save(ctx context.Context, host *stack.Host, needs []Need, target Target) (Manifest, error) {
	pull := Pull
	if target.arch != runtime.GOARCH {
		store, err := images.NewFor(host.Engine, host.Cache, target.arch)
		if err != nil {
			return Manifest{}, err
		}
		foreign := *host
		foreign.Images = store
		host, pull = &foreign, pullPackages
	}
	if err := pull(ctx, host, needs); err != nil {
		return Manifest{}, err
	}
	manifest := Manifest{
		Format: format, Platform: "linux/" + target.arch, Recipes: images.Recipes(), Repository: hasJobs(needs),
		Images: host.Images.Used(), Entries: slices.DeleteFunc(host.Cache.Used(), images.IsCopyOfImage),
	}
	for _, need := range needs {
		manifest.Contents = append(manifest.Contents, need.Name)
	}
	manifest.Contents = slices.Compact(manifest.Contents)
	return manifest, progress.Phase(ctx, "Write the bundle", func() error {
		return explainWrite(target.path, writeFile(ctx, target.path, members(ctx, host, manifest)))
	})
}

func explainWrite(path string, err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, fs.ErrPermission) {
		return problem.Env("cannot write %s: %w", path, err).
			Try("Choose a folder with room, and that you can write to, with -o.")
	}
	return err
}

func members(ctx context.Context, host *stack.Host, manifest Manifest) []member {
	all := []member{
		{manifestMember, func(w io.Writer) error { return json.NewEncoder(w).Encode(manifest) }},
		{imagesMember, func(w io.Writer) error { return host.Engine.Images.Save(ctx, manifest.Images, w) }},
	}
	for _, key := range manifest.Entries {
		all = append(all, member{entryMember(key), func(w io.Writer) error {
			dir, ok := host.Cache.Lookup(key)
			if !ok {
				return problem.Env("the cached %s changed while the bundle was written", key).
					Try("Run the command again.")
			}
			return writeTar(w, dir)
		}})
	}
	if manifest.Repository {
		all = append(all, member{repositoryMember, func(w io.Writer) error {
			return host.Cache.Workspace(ctx, images.JobRepository, func(dir string) error { return writeTar(w, dir) })
		}})
	}
	return all
}
