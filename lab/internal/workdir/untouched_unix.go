//go:build unix

package workdir

import (
	"time"

	"golang.org/x/sys/unix"
)

// untouchedSince checks the file's ctime. Any change to the file updates it, and no program can set it.
func untouchedSince(file string, since time.Time) bool {
	var status unix.Stat_t
	return unix.Lstat(file, &status) == nil && !time.Unix(status.Ctim.Unix()).After(since)
}
