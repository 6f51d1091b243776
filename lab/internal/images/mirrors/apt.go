package mirrors

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

// Apt says how the host reaches Debian's packages. On a host without apt, the tools use their defaults.
type Apt struct {
	// Mirror is the URL of the Debian mirror, or empty for the default one.
	Mirror string
	// Connection holds the apt.conf lines for retries and for the host's proxies.
	Connection string
}

// ReadApt asks the host's apt for its mirror and proxies. LAB_DEBIAN_MIRROR overrides the mirror.
func ReadApt(ctx context.Context) Apt {
	settings := Apt{Mirror: os.Getenv("LAB_DEBIAN_MIRROR"), Connection: "Acquire::Retries \"3\";\n"}
	if settings.Mirror == "" {
		list := exec.CommandContext(ctx, "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
		urls, _ := list.Output()
		settings.Mirror = regexp.MustCompile(`(?m)^https?://\S+`).FindString(string(urls))
	}
	config, _ := exec.CommandContext(ctx, "apt-config", "dump").Output()
	proxyLine := regexp.MustCompile(`(?mi)^Acquire::https?::Proxy(::\S+)? ".+";\n`)
	for _, line := range proxyLine.FindAllString(string(config), -1) {
		settings.Connection += line
	}
	return settings
}

// Sources returns a sources.list for a release.
func (a Apt) Sources(release string) string {
	return fmt.Sprintf("deb %s %s main\n", a.Mirror, release)
}

// forContainer returns the apt.conf that install.sh uses.
func (a Apt) forContainer(hasCertificates bool) string {
	// Only root can read /settings.
	config := a.Connection + "APT::Sandbox::User \"root\";\nAcquire::Languages \"none\";\nDpkg::Use-Pty \"false\";\n"
	if a.Mirror != "" {
		config += "Dir::Etc::SourceList \"/settings/sources.list\";\nDir::Etc::SourceParts \"-\";\n"
	}
	if hasCertificates {
		config += "Acquire::https::CAInfo \"/settings/ca.pem\";\n"
	}
	return config
}
