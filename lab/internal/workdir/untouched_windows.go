package workdir

import "time"

// untouchedSince cannot tell on Windows, where a program can set all of a file's times.
func untouchedSince(string, time.Time) bool { return false }
