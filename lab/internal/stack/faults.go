package stack

import (
	"context"
	"errors"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Faults breaks a lab's services on purpose, and repairs them. None of its methods waits for the lab to be ready.
type Faults struct{ lab *Lab }

func (f Faults) on(ctx context.Context, service string, act func(runtime.Runtime, runtime.Container) error) error {
	container, err := f.lab.Containers.one(ctx, service)
	if err != nil {
		return err
	}
	return act(f.lab.Containers.runtime, container)
}

// Kill ends a service as a crash would.
func (f Faults) Kill(ctx context.Context, service string) error {
	return f.on(ctx, service, func(r runtime.Runtime, c runtime.Container) error { return r.Stop(ctx, c, 0) })
}

// Start starts a service that was killed.
func (f Faults) Start(ctx context.Context, service string) error {
	noteDeparted(ctx, f.lab.Containers)
	return f.on(ctx, service, func(r runtime.Runtime, c runtime.Container) error { return r.Start(ctx, c) })
}

// Pause freezes a service.
func (f Faults) Pause(ctx context.Context, service string) error {
	return f.on(ctx, service, func(r runtime.Runtime, c runtime.Container) error { return r.SetPaused(ctx, c, true) })
}

// Resume undoes Pause.
func (f Faults) Resume(ctx context.Context, service string) error {
	return f.on(ctx, service, func(r runtime.Runtime, c runtime.Container) error { return r.SetPaused(ctx, c, false) })
}

// Cut takes a service off the lab's network.
func (f Faults) Cut(ctx context.Context, service string) error {
	return f.on(ctx, service, func(r runtime.Runtime, c runtime.Container) error { return r.SetNames(ctx, c, nil) })
}

// Reconnect undoes Cut.
func (f Faults) Reconnect(ctx context.Context, service string) error {
	names := []string{service}
	if declared := f.lab.Model.Services.Find(service); declared != nil {
		names = append(names, declared.Container.Aliases...)
	}
	return f.on(ctx, service, func(r runtime.Runtime, c runtime.Container) error { return r.SetNames(ctx, c, names) })
}

// undoAll undoes Pause and Cut for those of the containers that need it.
func (f Faults) undoAll(ctx context.Context, containers []runtime.Container) error {
	return inParallel(containers, func(container runtime.Container) error {
		if container.State == runtime.Paused {
			if err := f.Resume(ctx, container.Service); err != nil {
				return err
			}
		}
		isOurs := f.lab.Model.Services.Find(container.Service) != nil
		if isOurs && container.State != runtime.Created && !container.Connected {
			return f.Reconnect(ctx, container.Service)
		}
		return nil
	})
}

// RotateKey gives a principal a new key at the KDC. Its keytabs go stale unless updateKeytab is set.
func (f Faults) RotateKey(ctx context.Context, name string, updateKeytab bool) error {
	principal, err := findPrincipal(f.lab.Model, name)
	if err != nil {
		return err
	}
	const exported = "/rotated.keytab"
	err = f.lab.Containers.run(ctx, spec.KDC, "kadmin.local", "-p", "lab", "ktadd", "-k", "/data"+exported, name)
	if err != nil {
		return err
	}
	folder := f.lab.folder
	file := f.lab.Model.Services.Find(spec.KDC).Container.DataDir + exported
	keytab, err := folder.Read(file)
	for _, target := range principal.Keytabs {
		if err == nil && updateKeytab {
			err = folder.Put(workdir.File{Name: target, Content: keytab})
		}
	}
	return errors.Join(err, folder.Remove(file))
}

func findPrincipal(lab *model.Lab, name string) (model.Principal, error) {
	if !lab.Services.NeedKerberos() {
		return model.Principal{}, problem.Input("the lab %s has no KDC", lab.Name).
			Try("Use the preset kerberos or kerberos-ssl.")
	}
	var known []string
	for _, principal := range lab.Principals() {
		if principal.Name == spec.Admin {
			continue
		}
		if principal.Name == name {
			return principal, nil
		}
		known = append(known, principal.Name)
	}
	return model.Principal{}, problem.Unknown("principal", name, known)
}

// ChangeACLs takes some permissions from the lab's user, and then gives others.
func (f Faults) ChangeACLs(ctx context.Context, revoke, grant []spec.ACL) error {
	security := f.lab.Spec.Security
	if security.ACLs == nil {
		return problem.Input("the lab %s does not check ACLs", f.lab.Name).
			Try("Add security.acls to its lab file; an empty list allows nothing.")
	}
	return f.lab.WithKafka(ctx, func(client *kafka.Client) error {
		if len(revoke) > 0 {
			if err := client.Revoke(ctx, forUser(security, revoke)...); err != nil {
				return err
			}
		}
		if len(grant) == 0 {
			return nil
		}
		return client.Grant(ctx, forUser(security, grant)...)
	})
}
