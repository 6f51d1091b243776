package images

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"flinklab/templates"
)

// recipe says how an image is made: by running a script of templates/images on its parent.
// A recipe without a parent is a release of Debian.
type recipe struct {
	repository, tag string
	arch            string
	parent          *recipe
	script          []string
	// inputs identify the files that prepare adds to the script's folder, /recipe. They go into the image's name.
	inputs  []string
	prepare func(ctx context.Context, dir string) error
}

func debian(release, arch string) recipe {
	return recipe{repository: "debian", tag: release, arch: arch}
}

// with returns the recipe of an image that is built by running a script on r.
func (r recipe) with(repository, tag string, script ...string) recipe {
	return recipe{repository: repository, tag: tag, arch: r.arch, parent: &r, script: script}
}

func java(major int, arch string) recipe {
	release := map[int]string{11: "bullseye", 17: "bookworm", 21: "trixie"}[major]
	return debian(release, arch).with("java", strconv.Itoa(major), "java.sh", strconv.Itoa(major))
}

func services(arch string) recipe {
	return debian("bookworm", arch).with("services", "bookworm", "install.sh",
		"socat", "krb5-kdc", "krb5-admin-server", "krb5-user", "libfaketime",
		"kcat", "libsasl2-modules", "libsasl2-modules-gssapi-mit")
}

func pip() recipe {
	base := debian("bookworm", runtime.GOARCH)
	return base.with("pip", "bookworm", "install.sh", "python3-pip", "python3-setuptools")
}

func mavenImage(arch string) recipe { return java(17, arch).with("maven", "17", "install.sh", "maven") }

func jdk(arch string) recipe {
	return mavenImage(arch).with("jdk", "17", "install.sh", "openjdk-17-jdk-headless")
}

// Recipes returns a digest that differs between releases of lab that cannot use each other's images.
func Recipes() string {
	return digest(proxy("").name(), jdk("").name(), template("kafka.sh"))[:12]
}

// name ends with a digest of all that goes into the image, so a changed recipe never reuses an old image.
func (r recipe) name() string {
	parts := slices.Concat([]string{r.arch, template("dpkg.cfg"), template("install.sh")}, r.script, r.inputs)
	if r.parent != nil {
		parts = append(parts, r.parent.name(), template(r.script[0]))
	}
	return fmt.Sprintf("%s%s:%s-%.12s", prefix, r.repository, r.tag, digest(parts...))
}

// release returns the release of Debian that the image is based on.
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
