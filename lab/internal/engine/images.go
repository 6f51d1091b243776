package engine

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/client"
	"github.com/docker/docker/pkg/jsonmessage"

	"flinklab/lab/internal/problem"
)

// Images are the images that the engine holds.
type Images struct{ api *client.Client }

// ErrInUse says that an image cannot be removed, because a container is made from it.
var ErrInUse = errors.New("a container uses it")

// Image is an image that the engine holds.
type Image struct {
	Arch string
	// Layers are the digests of its content. Unlike its id, they are the same in every engine.
	Layers []string
}

// Find looks an image up by name.
func (e Images) Find(ctx context.Context, name string) (found Image, ok bool, err error) {
	i, err := e.api.ImageInspect(ctx, name)
	if errdefs.IsNotFound(err) {
		return Image{}, false, nil
	}
	if err != nil {
		return Image{}, false, failed("look for the image "+name, err)
	}
	return Image{Arch: i.Architecture, Layers: i.RootFS.Layers}, true, nil
}

// Names lists the names of the images that start with prefix, in order.
func (e Images) Names(ctx context.Context, prefix string) ([]string, error) {
	filter := filters.NewArgs(filters.Arg("reference", prefix+"*"))
	listed, err := e.api.ImageList(ctx, image.ListOptions{Filters: filter})
	var names []string
	for _, i := range listed {
		names = append(names, i.RepoTags...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	slices.Sort(names)
	return names, failed("list images", err)
}

// Pull fetches an image for a processor. The docker CLI does this, since it knows the user's credential helpers.
func (e Images) Pull(ctx context.Context, name, arch string) error {
	pull := exec.CommandContext(ctx, "docker", "pull", "--quiet", "--platform", "linux/"+arch, "--", name)
	output, err := pull.CombinedOutput()
	switch {
	case err == nil || ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errNoDocker()
	}
	return problem.Env("cannot pull %s: %s", name, LastLine(string(output))).Try("%s", adviceFor(string(output)))
}

// Tag gives an image another name.
func (e Images) Tag(ctx context.Context, existing, name string) error {
	return failed("name the image "+name, e.api.ImageTag(ctx, existing, name))
}

// Remove removes a name, and with its last name the image. It may fail with ErrInUse.
func (e Images) Remove(ctx context.Context, name string) error {
	_, err := e.api.ImageRemove(ctx, name, image.RemoveOptions{PruneChildren: true})
	switch {
	case errdefs.IsNotFound(err):
		return nil
	case errdefs.IsConflict(err):
		err = ErrInUse
	}
	return failed("remove the image "+name, err)
}

// Import makes an image from a tar stream of a root file system. Changes are Dockerfile lines.
func (e Images) Import(ctx context.Context, tar io.Reader, name, arch string, changes ...string) error {
	reply, err := e.api.ImageImport(ctx, image.ImportSource{Source: tar, SourceName: "-"}, name,
		image.ImportOptions{Changes: changes, Platform: "linux/" + arch})
	if err == nil {
		err = drain(reply)
	}
	return failed("import the image "+name, err)
}

// Save writes images as one tar stream, with each shared layer once.
func (e Images) Save(ctx context.Context, names []string, w io.Writer) error {
	stream, err := e.api.ImageSave(ctx, names)
	if err != nil {
		return failed("save images", err)
	}
	defer stream.Close()
	_, err = io.Copy(w, stream)
	return failed("save images", err)
}

// Load reads what Save wrote.
func (e Images) Load(ctx context.Context, tar io.Reader) error {
	reply, err := e.api.ImageLoad(ctx, tar, client.ImageLoadWithQuiet(true))
	if err == nil {
		err = drain(reply.Body)
	}
	return failed("load images", err)
}

// drain reads a stream of progress messages, which is where a late error arrives.
func drain(messages io.ReadCloser) error {
	defer messages.Close()
	return jsonmessage.DisplayJSONMessagesStream(messages, io.Discard, 0, false, nil)
}
