package images

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/progress"
	"flinklab/templates"
)

// recipe says how an image is made: by running a script of templates/images on its parent.
// One without a parent is a release of Debian.
type recipe struct {
	repository, tag string
	arch            string
	parent          *recipe
	script          []string
	// inputs name what prepare puts beside the script, in the folder that it sees as /recipe.
	inputs  []string
	prepare func(ctx context.Context, dir string) error
}

func debian(release, arch string) recipe {
	return recipe{repository: "debian", tag: release, arch: arch}
}

func (r recipe) with(repository, tag string, script ...string) recipe {
	return recipe{repository: repository, tag: tag, arch: r.arch, parent: &r, script: script}
}

func java(major int, arch string) recipe {
	release := map[int]string{11: "bullseye", 17: "bookworm", 21: "trixie"}[major]
	return debian(release, arch).with("java", strconv.Itoa(major), "java.sh", strconv.Itoa(major))
}

func services(arch string) recipe {
	return debian("bookworm", arch).with("services", "bookworm", "install.sh",
		"socat", "krb5-kdc", "krb5-admin-server", "krb5-user", "libfaketime", "kcat", "libsasl2-modules", "libsasl2-modules-gssapi-mit")
}

func pip() recipe {
	return debian("bookworm", runtime.GOARCH).with("pip", "bookworm", "install.sh", "python3-pip", "python3-setuptools")
}

func mavenImage(arch string) recipe { return java(17, arch).with("maven", "17", "install.sh", "maven") }

func jdk(arch string) recipe {
	return mavenImage(arch).with("jdk", "17", "install.sh", "openjdk-17-jdk-headless")
}

// Services returns the image of the KDC and the forwarders of kafka.hosts. It also has kinit, libfaketime and kcat.
func (s *Store) Services(ctx context.Context) (Image, error) {
	return s.markUsed(s.image(ctx, services(s.arch)))
}

// Recipes returns a digest that differs between releases of lab that cannot use each other's images.
func Recipes() string {
	return digest(proxy("").name(), jdk("").name(), template("kafka.sh"))[:12]
}

// name ends with a digest of all that goes into the image, so a changed recipe never meets a stale one.
func (r recipe) name() string {
	parts := slices.Concat([]string{r.arch, template("dpkg.cfg"), template("install.sh")}, r.script, r.inputs)
	if r.parent != nil {
		parts = append(parts, r.parent.name(), template(r.script[0]))
	}
	return fmt.Sprintf("%s%s:%s-%.12s", prefix, r.repository, r.tag, digest(parts...))
}

func (s *Store) image(ctx context.Context, r recipe) (Image, error) {
	return s.once(ctx, r.name(), func() error {
		if r.parent != nil {
			return s.cache.Scratch(func(dir string) error { return s.build(ctx, r, dir) })
		}
		return s.pullOrBuild(ctx,
			func() error { return s.pullOfficial(ctx, "debian:"+r.tag+"-slim", r.name(), r.arch) },
			func() error { return s.bootstrap(ctx, r) })
	})
}

func (s *Store) build(ctx context.Context, r recipe, dir string) error {
	scripts, err := fs.Sub(templates.FS, "images")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, scripts); err != nil {
		return err
	}
	group, together := errgroup.WithContext(ctx)
	group.Go(func() error { _, err := s.image(together, *r.parent); return err })
	if r.prepare != nil {
		group.Go(func() error { return r.prepare(together, dir) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	job := engine.Job{
		Image:  r.parent.name(),
		Args:   append([]string{"bash", "/recipe/" + r.script[0]}, r.script[1:]...),
		Env:    []string{"LANG=C.UTF-8"},
		Mounts: []engine.Mount{{Source: dir, Target: "/recipe", ReadOnly: true}},
	}
	return progress.Phase(ctx, fmt.Sprintf("Build the image %s:%s", r.repository, r.tag), func() error {
		return s.online(ctx, job, r.release(), func(job engine.Job) error {
			return withNext(s.engine.Build(ctx, job, r.name(), map[string]string{"lab.image": r.repository}), networkAdvice)
		})
	})
}

// release returns the release of Debian that the image stands on.
func (r recipe) release() string {
	for r.parent != nil {
		r = *r.parent
	}
	return r.tag
}

// template returns a file of templates/images. Those are embedded, so a wrong name is a bug.
func template(name string) string {
	text, err := templates.FS.ReadFile("images/" + name)
	if err != nil {
		panic(err)
	}
	return string(text)
}
