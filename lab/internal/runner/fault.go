package runner

import (
	"context"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// The actions that leave a service broken. Crash is that of a service that did not start.
const (
	kill  = "kill"
	pause = "pause"
	cut   = "cut"
	crash = "crash"
)

func (r *Attached) fault(ctx context.Context, step *Fault) (err error) {
	action, target := step.Action()
	if step.RotateKey != "" {
		return r.disturb(ctx, disturbance{signs: kerberosSigns, work: func() error {
			r.faults.staleKey = !step.UpdateKeytab
			return r.lab.Faults.RotateKey(ctx, target, step.UpdateKeytab)
		}})
	}
	undo := map[string]serviceAction{"start": r.lab.Faults.Start, "resume": r.lab.Faults.Resume, "reconnect": r.lab.Faults.Reconnect}[action]
	if target, err = r.aim(ctx, target, undo != nil); err != nil {
		return err
	}
	return r.disturb(ctx, disturbance{services: []string{target}, work: func() error {
		switch {
		case undo != nil:
			return r.undo(ctx, target, undo)
		case step.Restart != "":
			return r.restart(ctx, target)
		case action == kill:
			r.forget(ctx, target)
		}
		if target == spec.KDC && !r.faults.inForce() && len(r.outlook.ahead) > 0 {
			if client, err := r.kafka(); err == nil {
				_, _ = client.Topics(ctx) // lab logs in while it can, for the checks that follow
			}
		}
		r.faults.broken[target] = action
		return map[string]serviceAction{kill: r.lab.Faults.Kill, pause: r.lab.Faults.Pause, cut: r.lab.Faults.Cut}[action](ctx, target)
	}})
}

type serviceAction func(ctx context.Context, service string) error

// aim returns the service that a fault's target stands for, and notes if the fault will hit nothing.
func (r *Attached) aim(ctx context.Context, target string, undoing bool) (string, error) {
	if undoing {
		if target == JobsTaskmanager && r.faults.taskmanager == "" {
			return "", problem.Failure("no earlier fault has struck the job's taskmanager").Try("Name it, as in taskmanager1.")
		} else if target == JobsTaskmanager {
			target = r.faults.taskmanager
		}
		if !r.faults.isBroken(target) {
			r.note("No fault was in force on %s.", target)
		}
		return target, nil
	}
	if target != JobsTaskmanager && !slices.Contains(r.lab.Spec.Taskmanagers(), target) {
		return target, nil
	}
	hosts, err := r.jobs.hostsOfJobs(ctx)
	switch {
	case target != JobsTaskmanager:
		if err == nil && !slices.Contains(hosts, target) {
			r.note("This fault hit no job: %s ran no task. `taskmanager` names the one that runs the job.", target)
		}
		return target, nil
	case err != nil:
		return "", err
	case len(hosts) == 0:
		return "", r.noJob(ctx)
	}
	r.faults.taskmanager = hosts[0]
	r.note("The job runs on %s.", hosts[0])
	return hosts[0], nil
}

// undo waits for the lab to be ready, unless another fault is still in force.
func (r *Attached) undo(ctx context.Context, service string, act serviceAction) error {
	delete(r.faults.broken, service)
	if err := act(ctx, service); err != nil || len(r.faults.broken) > 0 {
		return err
	}
	return r.unlessForeseen(r.lab.Ready(ctx))
}

func (r *Attached) restart(ctx context.Context, services ...string) error {
	for _, service := range services {
		r.forget(ctx, service)
		delete(r.faults.broken, service)
	}
	if len(r.faults.broken) == 0 {
		return r.unlessForeseen(r.lab.Restart(ctx, services...))
	}
	// Restart would wait for the whole lab, which cannot be ready.
	for _, service := range services {
		if err := r.lab.Faults.Kill(ctx, service); err != nil {
			return err
		}
		if err := r.lab.Faults.Start(ctx, service); err != nil {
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
	expected := r.outlook.foreseen(problem.Of(err).Log)
	if expected == nil || !slices.Contains(r.lab.Services(), expected.Service) {
		return err
	}
	r.faults.broken[expected.Service] = crash
	return nil
}

// forget notes what a service loses when it stops. High availability may bring a jobmanager's jobs back.
func (r *Attached) forget(ctx context.Context, service string) {
	switch service {
	case spec.SQLClient:
		r.closeSession(ctx)
	case spec.Jobmanager:
		for _, j := range r.jobs.list {
			j.lostTo = r.step.Verb
		}
	}
}
