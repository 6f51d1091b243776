//go:build unix

package workdir

import (
	"time"

	"golang.org/x/sys/unix"
)

// untouchedSince goes by the time of the file's last change of any kind, which no program can set.
func untouchedSince(file string, since time.Time) bool {
	var status unix.Stat_t
	return unix.Lstat(file, &status) == nil && !time.Unix(status.Ctim.Unix()).After(since)
}
