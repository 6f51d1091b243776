package images

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"software.sslmate.com/src/go-pkcs12"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/quote"
)

// settings is the host's mirrors, proxies and certificates, as the files of /settings in a container.
type settings map[string]string

// online runs a job that downloads, with the host's settings mounted. Release is its image's Debian if it uses apt.
func (s *Store) online(ctx context.Context, job engine.Job, release string, run func(engine.Job) error) error {
	files, err := hostSettings()
	if err != nil {
		return err
	}
	if release != "" {
		apt := readAptSettings(ctx)
		files["apt.conf"], files["sources.list"] = apt.forContainer(files["ca.pem"] != ""), apt.sources(release)
	}
	if files.nameLoopback() {
		job.Network = "host"
	}
	return s.cache.Scratch(func(dir string) error {
		if err := writeFiles(dir, files); err != nil {
			return err
		}
		job.Mounts = append(slices.Clone(job.Mounts), engine.Mount{Source: dir, Target: "/settings", ReadOnly: true})
		return withoutLogins(run(job))
	})
}

func hostSettings() (settings, error) {
	home, _ := os.UserHomeDir()     // without one, its files are simply not found
	config, _ := os.UserConfigDir() // likewise
	files := settings{
		"maven.xml":           firstFile(filepath.Join(home, ".m2", "settings.xml")),
		"maven-security.xml":  firstFile(filepath.Join(home, ".m2", "settings-security.xml")),
		"maven-proxies.xml":   mavenProxies(os.Getenv),
		"system/pip/pip.conf": firstFile("/etc/pip.conf", "/etc/xdg/pip/pip.conf"),
		"user/pip/pip.conf": firstFile(os.Getenv("PIP_CONFIG_FILE"), filepath.Join(config, "pip", "pip.conf"), filepath.Join(config, "pip", "pip.ini"),
			filepath.Join(home, ".config", "pip", "pip.conf"), filepath.Join(home, ".pip", "pip.conf")),
		"ca.pem": firstFile(os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
			"/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"),
	}
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	files["environment"] = exports(files["maven.xml"])
	if files["ca.pem"] == "" {
		return files, nil
	}
	if pips := firstFile(os.Getenv("PIP_CERT")); pips != files["ca.pem"] {
		files["ca.pem"] += "\n" + pips
	}
	files["environment"] += "export PIP_CERT=/settings/ca.pem\n"
	store, err := trustStore([]byte(files["ca.pem"]))
	files["ca.p12"] = string(store)
	return files, err
}

// exports passes on the variables that the clients read, and those that Maven's settings refer to.
func exports(mavenSettings string) string {
	names := []string{"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_TRUSTED_HOST", "PIP_PROXY", "PIP_DEFAULT_TIMEOUT", "PIP_RETRIES"}
	for _, reference := range regexp.MustCompile(`\$\{env\.([A-Za-z_]\w*)\}`).FindAllStringSubmatch(mavenSettings, -1) {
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
		export(name, eitherCase(os.Getenv, name))
	}
	return script.String()
}

// nameLoopback reports whether a mirror or proxy is on the host's loopback, which only the host's network reaches.
func (s settings) nameLoopback() bool {
	loopback := regexp.MustCompile(`(://(\S*@)?|_proxy='?|<host>)(localhost\b|127\.\d+\.\d+\.\d+|\[::1\])`)
	notProxied := regexp.MustCompile(`(?m)^export no_proxy=.*$`)
	for _, text := range s {
		if loopback.MatchString(notProxied.ReplaceAllString(text, "")) {
			return true
		}
	}
	return false
}

// trustStore converts a PEM bundle for Java.
func trustStore(bundle []byte) ([]byte, error) {
	var entries []pkcs12.TrustStoreEntry
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		// Bundles hold a few odd certificates; Java would refuse the whole store for one.
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			entries = append(entries, pkcs12.TrustStoreEntry{Cert: certificate, FriendlyName: fmt.Sprint("ca", len(entries))})
		}
	}
	return pkcs12.Passwordless.EncodeTrustStoreEntries(entries, "")
}

func firstFile(paths ...string) string {
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil {
			return string(text)
		}
	}
	return ""
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
