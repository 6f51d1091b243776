package flink

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"flinklab/lab/internal/wait"
)

// Snapshots takes and looks up the checkpoints and savepoints of a cluster's jobs.
type Snapshots struct{ *Cluster }

// Snapshots returns that part of the jobmanager's API.
func (c *Cluster) Snapshots() Snapshots { return Snapshots{c} }

// snapshotLimit is Flink's own default timeout for a checkpoint.
const snapshotLimit = 10 * time.Minute

// Checkpointing is how a job takes checkpoints.
type Checkpointing struct {
	// On is false if the job takes none by itself.
	On        bool
	Unaligned bool
}

// Checkpointing returns how a job takes checkpoints.
func (c Snapshots) Checkpointing(ctx context.Context, id string) (Checkpointing, error) {
	// Without checkpoints the page is missing, or has the largest Java long as its interval.
	const never = 1<<63 - 1
	var config struct {
		Interval  int64
		Unaligned bool `json:"unaligned_checkpoints"`
	}
	err := c.jobPage(ctx, id+"/checkpoints/config", &config)
	if hasStatus(err, http.StatusNotFound) {
		return Checkpointing{}, nil
	}
	return Checkpointing{On: err == nil && config.Interval != never, Unaligned: config.Unaligned}, err
}

// Restored reports whether a job has ever started from a checkpoint or a savepoint.
func (c Snapshots) Restored(ctx context.Context, id string) (bool, error) {
	var page struct{ Counts struct{ Restored int } }
	err := c.jobPage(ctx, id+"/checkpoints", &page)
	if hasStatus(err, http.StatusNotFound) {
		return false, nil
	}
	return page.Counts.Restored > 0, err
}

// Checkpoint takes a checkpoint of a job now, and waits until it is complete.
func (c Snapshots) Checkpoint(ctx context.Context, id string) error {
	_, err := c.snapshot(ctx, id, "checkpoints", "checkpoints", struct{}{})
	return err
}

// Savepoint takes a savepoint under dir, a path in the containers, and returns its location.
func (c Snapshots) Savepoint(ctx context.Context, id, dir string) (location string, err error) {
	return c.snapshot(ctx, id, "savepoints", "savepoints", map[string]any{"target-directory": dir, "cancel-job": false})
}

// Stop is Savepoint, but also ends the job at exactly that point.
func (c Snapshots) Stop(ctx context.Context, id, dir string) (location string, err error) {
	location, err = c.snapshot(ctx, id, "stop", "savepoints", map[string]any{"targetDirectory": dir, "drain": false})
	if err != nil {
		return "", err
	}
	return location, c.awaitFinished(ctx, id)
}

type serializedException struct {
	Trace string `json:"stack-trace"`
}

type snapshotStatus struct {
	Status    struct{ ID string }
	Operation struct {
		Location          string
		CheckpointFailure serializedException `json:"failureCause"`
		SavepointFailure  serializedException `json:"failure-cause"`
	}
}

// snapshot starts an asynchronous operation at one path, and polls its status at another.
// It returns the location of a savepoint.
func (c Snapshots) snapshot(ctx context.Context, id, startPath, statusPath string, body any) (string, error) {
	var trigger struct {
		ID string `json:"request-id"`
	}
	if err := c.api.call(ctx, http.MethodPost, "/jobs/"+id+"/"+startPath, body, &trigger); err != nil {
		return "", err
	}
	var status snapshotStatus
	err := wait.For(ctx, "a snapshot of the job's state", snapshotLimit, func(ctx context.Context) error {
		if err := c.api.get(ctx, "/jobs/"+id+"/"+statusPath+"/"+trigger.ID, &status); err != nil {
			return wait.Stop(err)
		}
		if status.Status.ID != "COMPLETED" {
			return errors.New("it is in progress")
		}
		return nil
	})
	trace := cmp.Or(status.Operation.CheckpointFailure.Trace, status.Operation.SavepointFailure.Trace)
	if trace != "" {
		return "", withTrace(errors.New(RootCause(trace)), trace)
	}
	return status.Operation.Location, err
}
