package cache

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	filesDir     = "files"
	manifestFile = "manifest.json"
)

// stamp is enough to notice that a file has changed, without reading it.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixMicro()}
}

// writeManifest writes the manifest of an entry's files.
func writeManifest(entry string) error {
	stamps := map[string]stamp{}
	files := os.DirFS(filepath.Join(entry, filesDir))
	err := fs.WalkDir(files, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || !file.Type().IsRegular() {
			return err
		}
		info, err := file.Info()
		if err == nil {
			stamps[name] = stampOf(info)
		}
		return err
	})
	if err != nil {
		return err
	}
	manifest, err := json.Marshal(stamps)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(entry, manifestFile), manifest, 0o600)
}

// isIntact compares an entry's files with its manifest. It ignores added files, which file managers often create.
func isIntact(entry string) bool {
	var stamps map[string]stamp
	manifest, err := os.ReadFile(filepath.Join(entry, manifestFile))
	if err != nil || json.Unmarshal(manifest, &stamps) != nil {
		return false
	}
	for name, recorded := range stamps {
		info, err := os.Lstat(filepath.Join(entry, filesDir, filepath.FromSlash(name)))
		if err != nil || stampOf(info) != recorded {
			return false
		}
	}
	return true
}
