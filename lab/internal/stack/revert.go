package stack

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Revert removes the user's changes to the services' files, the compose file and init.sql, and
// to lab's principals at the KDC. The next Up writes them afresh. Each file that the user
// wrote is first handed to keep, with the lab's folder.
func (f Files) Revert(ctx context.Context, keep func(folder *os.Root, name string) error) error {
	edits, err := f.Edits()
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(f.lab.Dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	edits = slices.DeleteFunc(edits, func(edit workdir.Edit) bool { return !f.affectsServices(folder, edit.Name) })
	for _, edit := range edits {
		if edit.Change != workdir.Deleted {
			if err := keep(folder, edit.Name); err != nil {
				return err
			}
		}
	}
	for _, edit := range edits {
		if err := f.discard(ctx, folder, edit); err != nil {
			return err
		}
	}
	return f.forgetPrincipals(ctx, folder)
}

func (f Files) affectsServices(folder *os.Root, name string) bool {
	if name == model.InitFile {
		info, err := folder.Stat(name)
		return err == nil && info.Size() > 0
	}
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains(append(f.lab.Services(), model.ComposeFile, "launch", "secrets"), top)
}

func (f Files) discard(ctx context.Context, folder *os.Root, edit workdir.Edit) error {
	service, _, _ := strings.Cut(edit.Name, "/")
	switch {
	case edit.Name == model.InitFile:
		// The file itself is mounted, so a new one would not reach a running container.
		return folder.WriteFile(edit.Name, nil, 0o600)
	case slices.Contains(f.lab.Spec.FlinkServices(), service):
		// Up leaves a deleted jar deleted, and writes everything again only if the whole folder is gone.
		// A taskmanager that signs off spares the next job a wait for slots that are gone.
		if containers, err := f.lab.Containers.find(ctx, service); err == nil {
			if err := f.lab.Containers.stopAndRemove(ctx, containers); err != nil {
				return err
			}
		}
		return folder.RemoveAll(service)
	}
	return folder.RemoveAll(edit.Name)
}

// forgetPrincipals empties the KDC's record of the principals that it has made.
// Its next start then makes them again.
func (f Files) forgetPrincipals(ctx context.Context, folder *os.Root) error {
	kdc := f.lab.Model.Services.Find(spec.KDC)
	if kdc == nil {
		return nil
	}
	_ = f.lab.Faults.Kill(ctx, spec.KDC) // it keeps nothing in memory, and may have ended already
	applied, err := folder.OpenFile(kdc.Container.DataDir+"/principals", os.O_WRONLY|os.O_TRUNC, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return applied.Close()
}
