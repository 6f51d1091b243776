package versions

import (
	"slices"
	"testing"
)

func TestFindFlink(t *testing.T) {
	for asked, want := range map[string]string{
		"": "2.2.1", "1.20": "1.20.3", "2.2": "2.2.1", "2.2.0": "2.2.0", "1.2": "", "2": "", "9.9.9": "",
	} {
		got, err := FindFlink(asked)
		if got.Version != want || (err != nil) != (want == "") {
			t.Errorf("FindFlink(%q) = %q, %v; want %q", asked, got.Version, err, want)
		}
	}
}

func TestAtLeast(t *testing.T) {
	ascending := []string{"1.1.1", "1.2", "1.17.1", "1.20.3-rc1", "2", "2.0.1", "10.0"}
	for i, version := range ascending {
		for j, oldest := range ascending {
			if got := AtLeast(version, oldest); got != (i >= j) {
				t.Errorf("AtLeast(%q, %q) = %t", version, oldest, got)
			}
		}
	}
}

func TestRowsAscendAndHaveOneDefault(t *testing.T) {
	checkRows(t, AllFlink())
	checkRows(t, AllKafka())
}

func checkRows[Row interface{ release() Release }](t *testing.T, rows []Row) {
	t.Helper()
	defaults, previous := 0, "0"
	for _, row := range rows {
		r := row.release()
		if AtLeast(previous, r.Version) {
			t.Errorf("%s follows %s", r.Version, previous)
		}
		if r.Default {
			defaults++
		}
		previous = r.Version
	}
	if defaults != 1 {
		t.Errorf("%d defaults", defaults)
	}
}

func TestEveryPackageIsPinned(t *testing.T) {
	var packages []string
	for _, f := range AllFlink() {
		packages = slices.Concat(packages, f.SQLConnector, f.ThinConnector, []string{
			"apache-flink==" + f.Version, "apache-flink-libraries==" + f.Version,
			"org.apache.flink:flink-sql-gateway:" + f.Version,
		})
	}
	for _, k := range AllKafka() {
		packages = append(packages, "kafka-"+k.Version)
	}
	for _, name := range packages {
		if sum, _ := Checksum(name); len(sum) != 64 {
			t.Errorf("%s has no checksum", name)
		}
	}
}
