//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// labSecrets maps each secret of a lab to the file that it was read from.
type labSecrets map[string]string

// secretsOf reads the passwords, keytabs, key stores and private keys in a lab's folder.
// It fails if there are none, since a search for nothing proves nothing.
func secretsOf(dir string) (labSecrets, error) {
	password := regexp.MustCompile(`(?im)^[^#\n]*?(?:password|user_[\w-]+)['"]?` +
		`\s*[=:]\s*['"]?([\w+/=-]{12,})(?:['";]|$)`)
	privateKey := regexp.MustCompile(`PRIVATE KEY-----\n.+\n(.+)`) // the first line is much the same in every key
	secrets := labSecrets{}
	skipped := []string{"bin", "lib", "opt", "plugins", "examples", "data", "log", "archives"}
	err := walkFiles(dir, skipped, func(path, content string) {
		if filepath.Ext(path) == ".keytab" || strings.HasSuffix(path, "keystore.p12") {
			secrets[content] = path
			secrets[base64.StdEncoding.EncodeToString([]byte(content))] = path
		}
		for _, pattern := range []*regexp.Regexp{password, privateKey} {
			for _, match := range pattern.FindAllStringSubmatch(content, -1) {
				secrets[match[1]] = path
			}
		}
	})
	delete(secrets, "")
	if err == nil && len(secrets) == 0 {
		err = fmt.Errorf("%s holds no secret to look for", dir)
	}
	return secrets, err
}

// foundIn describes each secret in text, without showing it.
func (s labSecrets) foundIn(name, text string) []string {
	var leaks []string
	for secret, source := range s {
		if strings.Contains(text, secret) {
			leaks = append(leaks, fmt.Sprintf("%s holds a secret of %s", name, source))
		}
	}
	return leaks
}

// foundUnder describes each secret in a file, or in the files of a folder.
func (s labSecrets) foundUnder(root string) ([]string, error) {
	var leaks []string
	err := walkFiles(root, nil, func(path, content string) {
		leaks = append(leaks, s.foundIn(path, content)...)
	})
	return leaks, err
}

func walkFiles(root string, skip []string, visit func(path, content string)) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && slices.Contains(skip, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := os.ReadFile(path)
		visit(path, string(content))
		return err
	})
}
