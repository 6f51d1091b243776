package images

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

// aptSettings is how the host reaches Debian's packages. Without apt it is empty, and the tools' defaults hold.
type aptSettings struct {
	mirror string
	// connection is the lines of the host's apt.conf about proxies.
	connection string
}

func readAptSettings(ctx context.Context) aptSettings {
	settings := aptSettings{mirror: os.Getenv("LAB_DEBIAN_MIRROR"), connection: "Acquire::Retries \"3\";\n"}
	if settings.mirror == "" {
		mirrors, _ := exec.CommandContext(ctx, "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").Output()
		settings.mirror = regexp.MustCompile(`(?m)^https?://\S+`).FindString(string(mirrors))
	}
	config, _ := exec.CommandContext(ctx, "apt-config", "dump").Output()
	for _, line := range regexp.MustCompile(`(?mi)^Acquire::https?::Proxy(::\S+)? ".+";\n`).FindAllString(string(config), -1) {
		settings.connection += line
	}
	return settings
}

// sources returns a sources.list for a release.
func (a aptSettings) sources(release string) string {
	return fmt.Sprintf("deb %s %s main\n", a.mirror, release)
}

// forContainer returns the apt.conf that install.sh uses.
func (a aptSettings) forContainer(hasCertificates bool) string {
	// Only root can read /settings.
	config := a.connection + "APT::Sandbox::User \"root\";\nAcquire::Languages \"none\";\nDpkg::Use-Pty \"false\";\n"
	if a.mirror != "" {
		config += "Dir::Etc::SourceList \"/settings/sources.list\";\nDir::Etc::SourceParts \"-\";\n"
	}
	if hasCertificates {
		config += "Acquire::https::CAInfo \"/settings/ca.pem\";\n"
	}
	return config
}
