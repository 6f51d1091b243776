package runner

import (
	"cmp"
	"context"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

func (r *Attached) fault(ctx context.Context, step *spec.Fault) error {
	switch _, target := faultAction(step); {
	case step.Kill != "":
		r.forget(ctx, target)
		return r.strike(ctx, target, r.lab.Kill)
	case step.Pause != "":
		return r.strike(ctx, target, r.lab.Pause)
	case step.Cut != "":
		return r.strike(ctx, target, r.lab.Cut)
	case step.Start != "":
		return r.mend(ctx, target, r.lab.Start)
	case step.Resume != "":
		return r.mend(ctx, target, r.lab.Resume)
	case step.Reconnect != "":
		return r.mend(ctx, target, r.lab.Reconnect)
	case step.Restart != "":
		return r.restart(ctx, target)
	default:
		return r.lab.RotateKey(ctx, target, step.UpdateKeytab)
	}
}

// faultAction returns a fault's key, as the file has it, and its service or principal.
func faultAction(f *spec.Fault) (action, target string) {
	for _, pair := range [][2]string{
		{"kill", f.Kill}, {"start", f.Start}, {"restart", f.Restart}, {"pause", f.Pause},
		{"resume", f.Resume}, {"cut", f.Cut}, {"reconnect", f.Reconnect},
	} {
		if pair[1] != "" {
			return pair[0], pair[1]
		}
	}
	return "rotateKey", f.RotateKey
}

type action func(ctx context.Context, service string) error

func (r *Attached) strike(ctx context.Context, service string, act action) error {
	r.broken[service] = true
	return act(ctx, service)
}

// mend waits for the lab to be ready, unless another fault is still in force.
func (r *Attached) mend(ctx context.Context, service string, act action) error {
	delete(r.broken, service)
	if err := act(ctx, service); err != nil || len(r.broken) > 0 {
		return err
	}
	return r.unlessForeseen(r.lab.Ready(ctx))
}

func (r *Attached) restart(ctx context.Context, services ...string) error {
	for _, service := range services {
		r.forget(ctx, service)
		delete(r.broken, service)
	}
	if len(r.broken) == 0 {
		return r.unlessForeseen(r.lab.Restart(ctx, services...))
	}
	// Restart would wait for the whole lab, which cannot be ready.
	for _, service := range services {
		if err := cmp.Or(r.lab.Kill(ctx, service), r.lab.Start(ctx, service)); err != nil {
			return err
		}
	}
	return nil
}

// unlessForeseen lets a service fail to start if a later step looks for just that in its log.
func (r *Attached) unlessForeseen(err error) error {
	if err == nil {
		return nil
	}
	expected := r.foreseen(problem.Of(err).Log)
	if expected == nil || !slices.Contains(r.lab.Services(), expected.Service) {
		return err
	}
	r.broken[expected.Service] = true
	return nil
}

// forget drops what a service loses when it stops. A jobmanager's jobs need no
// dropping: it stops listing them, unless high availability brings them back.
func (r *Attached) forget(ctx context.Context, service string) {
	if service == spec.SQLClient {
		r.closeSession(ctx)
	}
}

// outOfReach reports whether a fault keeps lab itself from a service.
func (r *Attached) outOfReach(service string) bool { return r.broken[service] || r.broken[spec.Ports] }
