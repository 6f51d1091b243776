package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A lab's folder takes about 1 GiB, and so do the images, the cache for one pair of versions, and the spare copies.
const leastSpace, goodSpace = 1.5 * gib, 5 * gib

// checkFolder checks a folder that may not exist yet, and does not make it.
func checkFolder(id, variable, dir string, err error) Check {
	if err != nil {
		return failure(id, err)
	}
	existing := nearestExisting(dir)
	probe, err := os.CreateTemp(existing, ".lab-doctor-")
	if err == nil {
		err = errors.Join(probe.Close(), os.Remove(probe.Name()))
	}
	var free int64
	if err == nil {
		free, err = freeSpace(existing)
	}
	if err != nil {
		fix := fmt.Sprintf("Set %s to a folder of your own.", variable)
		return Check{id, Failed, fmt.Sprintf("cannot write in %s: %v", dir, err), fix}
	}
	return checkSpace(id, dir, free, fmt.Sprintf("Free some space, or set %s to a folder on a larger disk.", variable))
}

func nearestExisting(dir string) string {
	for {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

func checkSpace(id, dir string, free int64, fix string) Check {
	check := Check{ID: id, Status: OK, Detail: fmt.Sprintf("%s free for %s", size(free), dir)}
	switch {
	case free < leastSpace:
		check.Status, check.Fix = Failed, fix
	case free < goodSpace:
		check.Status, check.Fix = Warning, fix
	}
	return check
}
