// Package mirrors reads the host's mirror, proxy and certificate settings, so that apt, pip and Maven
// download in a container in the same way as they do on the host.
package mirrors

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/quote"
)

// Settings holds the content of each file that a container finds in /settings, by name.
type Settings map[string]string

// Read collects the host's settings. For a container that uses apt, debianRelease names its release
// of Debian, such as "bookworm". For any other container it is empty.
func Read(ctx context.Context, debianRelease string) (Settings, error) {
	files, err := readFiles()
	if err != nil {
		return nil, err
	}
	if debianRelease != "" {
		apt := ReadApt(ctx)
		files["apt.conf"] = apt.forContainer(files["ca.pem"] != "")
		files["sources.list"] = apt.Sources(debianRelease)
	}
	return files, nil
}

func readFiles() (Settings, error) {
	// If one of these folders is unknown, the files in it are simply not found.
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	files := Settings{
		"maven.xml":           firstFile(filepath.Join(home, ".m2", "settings.xml")),
		"maven-security.xml":  firstFile(filepath.Join(home, ".m2", "settings-security.xml")),
		"maven-proxies.xml":   mavenProxies(os.Getenv),
		"system/pip/pip.conf": firstFile("/etc/pip.conf", "/etc/xdg/pip/pip.conf"),
		"user/pip/pip.conf": firstFile(os.Getenv("PIP_CONFIG_FILE"),
			filepath.Join(config, "pip", "pip.conf"), filepath.Join(config, "pip", "pip.ini"),
			filepath.Join(home, ".config", "pip", "pip.conf"), filepath.Join(home, ".pip", "pip.conf")),
		"ca.pem": firstFile(os.Getenv("SSL_CERT_FILE"),
			"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
			"/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"),
	}
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	files["environment"] = exports(files["maven.xml"])
	if files["ca.pem"] == "" {
		return files, nil
	}
	if pipCertificates := firstFile(os.Getenv("PIP_CERT")); pipCertificates != files["ca.pem"] {
		files["ca.pem"] += "\n" + pipCertificates
	}
	files["environment"] += "export PIP_CERT=/settings/ca.pem\n"
	store, err := trustStore([]byte(files["ca.pem"]))
	files["ca.p12"] = string(store)
	return files, err
}

// exports returns a shell script that sets the variables for pip and the proxies, and the variables
// that Maven's settings refer to.
func exports(mavenSettings string) string {
	names := []string{
		"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_TRUSTED_HOST", "PIP_PROXY", "PIP_DEFAULT_TIMEOUT", "PIP_RETRIES",
	}
	envReference := regexp.MustCompile(`\$\{env\.([A-Za-z_]\w*)\}`)
	for _, reference := range envReference.FindAllStringSubmatch(mavenSettings, -1) {
		if !slices.Contains([]string{"HOME", "PATH", "JAVA_HOME"}, reference[1]) {
			names = append(names, reference[1])
		}
	}
	var script strings.Builder
	export := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&script, "export %s=%s\n", name, quote.Shell(value))
		}
	}
	for _, name := range names {
		export(name, os.Getenv(name))
	}
	for _, name := range []string{"http_proxy", "https_proxy", "no_proxy"} {
		export(name, proxyVariable(os.Getenv, name))
	}
	return script.String()
}

// NeedHostNetwork reports whether a mirror or proxy is on the host's loopback address.
// A container can reach that address only if it uses the host's network.
func (s Settings) NeedHostNetwork() bool {
	loopback := regexp.MustCompile(`(://(\S*@)?|_proxy='?|<host>)(localhost\b|127\.\d+\.\d+\.\d+|\[::1\])`)
	notProxied := regexp.MustCompile(`(?m)^export no_proxy=.*$`)
	for _, text := range s {
		if loopback.MatchString(notProxied.ReplaceAllString(text, "")) {
			return true
		}
	}
	return false
}

// firstFile returns the content of the first file that can be read, or "".
func firstFile(paths ...string) string {
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil {
			return string(text)
		}
	}
	return ""
}
