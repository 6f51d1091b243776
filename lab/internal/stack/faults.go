package stack

import (
	"context"
	"errors"
	"slices"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Kill ends a service as a crash would. Like the other faults, it waits for nothing.
func (l *Lab) Kill(ctx context.Context, service string) error {
	return l.act(ctx, service, l.host.Engine.Kill)
}

// Start starts a service that was killed.
func (l *Lab) Start(ctx context.Context, service string) error {
	l.noteDeparted(ctx)
	return l.act(ctx, service, l.host.Engine.Start)
}

// Pause freezes a service.
func (l *Lab) Pause(ctx context.Context, service string) error {
	return l.act(ctx, service, l.host.Engine.Pause)
}

// Resume undoes Pause.
func (l *Lab) Resume(ctx context.Context, service string) error {
	return l.act(ctx, service, l.host.Engine.Unpause)
}

// Cut takes a service off the lab's network.
func (l *Lab) Cut(ctx context.Context, service string) error {
	return l.act(ctx, service, func(ctx context.Context, id string) error {
		return l.host.Engine.Disconnect(ctx, id, l.network())
	})
}

// Reconnect undoes Cut.
func (l *Lab) Reconnect(ctx context.Context, service string) error {
	return l.act(ctx, service, func(ctx context.Context, id string) error {
		aliases := []string{service}
		for _, host := range l.layout.Hosts() {
			if host.Service == service {
				aliases = append(aliases, host.Name)
			}
		}
		return l.host.Engine.Reconnect(ctx, id, l.network(), aliases)
	})
}

func (l *Lab) network() string { return l.folder.Project() + "_lab" }

func (l *Lab) act(ctx context.Context, service string, action func(ctx context.Context, id string) error) error {
	containers, err := l.containersOf(ctx, service)
	if err != nil {
		return err
	}
	return action(ctx, containers[0].ID)
}

// heal undoes Pause and Cut for those of the containers that need it.
func (l *Lab) heal(ctx context.Context, containers []engine.Container) error {
	return each(containers, func(container engine.Container) error {
		service := serviceOf(container)
		if container.State == paused {
			if err := l.Resume(ctx, service); err != nil {
				return err
			}
		}
		if container.State != "created" && slices.Contains(l.Services(), service) && !slices.Contains(container.Networks, l.network()) {
			return l.Reconnect(ctx, service)
		}
		return nil
	})
}

// RotateKey gives a principal a new key at the KDC. Its keytabs go stale unless updateKeytab is set.
func (l *Lab) RotateKey(ctx context.Context, name string, updateKeytab bool) error {
	principal, err := l.principal(name)
	if err != nil {
		return err
	}
	const exported = "rotated.keytab"
	if err := l.run(ctx, spec.KDC, "kadmin.local", "-p", "lab", "ktadd", "-k", "/data/"+exported, name); err != nil {
		return err
	}
	file := l.layout.DataDir(spec.KDC) + "/" + exported
	keytab, err := l.folder.Read(file)
	for _, target := range principal.Keytabs {
		if err == nil && updateKeytab {
			err = l.folder.Put(workdir.File{Name: target, Content: keytab})
		}
	}
	return errors.Join(err, l.folder.Remove(file))
}

func (l *Lab) principal(name string) (render.Principal, error) {
	if !l.Spec.Security.Kerberos() {
		return render.Principal{}, problem.Input("the lab %s has no KDC", l.Name).Try("Use the preset kerberos or kerberos-ssl.")
	}
	var known []string
	for _, principal := range l.layout.Principals() {
		if principal.Name == spec.Admin {
			continue
		}
		if principal.Name == name {
			return principal, nil
		}
		known = append(known, principal.Name)
	}
	return render.Principal{}, problem.Unknown("principal", name, known)
}
