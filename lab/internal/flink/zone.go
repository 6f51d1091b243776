package flink

import (
	"context"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata"

	"flinklab/lab/internal/wait"
)

const zoneOption = "table.local-time-zone"

// zoneSetting returns the session's time zone as it was set, or "".
func (s *Session) zoneSetting(ctx context.Context) (string, error) {
	var config struct{ Properties map[string]string }
	err := s.api.get(ctx, s.path, &config)
	return config.Properties[zoneOption], err
}

// setZone takes what zoneSetting returns. It is not interrupted, so the session's zone is always known.
func (s *Session) setZone(ctx context.Context, setting string) error {
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	statement := fmt.Sprintf("SET '%s' = '%s'", zoneOption, strings.ReplaceAll(setting, "'", "''"))
	if setting == "" {
		statement = fmt.Sprintf("RESET '%s'", zoneOption)
	}
	_, err := s.Execute(ctx, statement, Output{})
	return err
}

// location returns the zone of a setting, or nil if it is unknown.
func location(setting string) *time.Location {
	if setting == "" || setting == "default" {
		return time.UTC // as in the lab's containers
	}
	offset := strings.TrimPrefix(strings.TrimPrefix(setting, "GMT"), "UTC")
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if parsed, err := time.Parse(layout, offset); err == nil {
			_, seconds := parsed.Zone()
			return time.FixedZone(setting, seconds)
		}
	}
	zone, _ := time.LoadLocation(setting)
	return zone
}

// readInstantsInUTC keeps the session in UTC until restore is called.
//
// Newer gateways shift a TIMESTAMP_LTZ into the zone that the session has when the row is fetched, and still
// write a Z after it. They leave out some nested ones, and a shift cannot be undone when the clocks go back.
// The query has been planned by now, so it keeps the user's zone.
func (op *operation) readInstantsInUTC(ctx context.Context) (restore func() error, err error) {
	restore = func() error { return nil }
	if !anyColumn(op.schema.columns, isInstant) {
		return restore, nil
	}
	setting, err := op.session.zoneSetting(ctx)
	op.schema.zone = location(setting)
	if err != nil || setting == "UTC" {
		return restore, err
	}
	restore = func() error { return op.session.setZone(ctx, setting) }
	if err := op.session.setZone(ctx, "UTC"); err != nil || len(op.first.Results.Data) == 0 {
		return restore, err
	}
	op.token-- // the gateway keeps the last page
	op.first, err = op.fetch(ctx)
	return restore, err
}
