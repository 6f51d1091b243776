package stack

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Revert removes the user's changes to the services' files, the compose file and init.sql, and
// to lab's principals at the KDC. The next Up writes them afresh. Each file that the user
// wrote is first handed to keep, with the lab's folder.
func (l *Lab) Revert(ctx context.Context, keep func(folder *os.Root, name string) error) error {
	edits, err := l.Edits()
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(l.Dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	edits = slices.DeleteFunc(edits, func(edit workdir.Edit) bool { return !l.affectsServices(folder, edit.Name) })
	for _, edit := range edits {
		if edit.Change != workdir.Deleted {
			if err := keep(folder, edit.Name); err != nil {
				return err
			}
		}
	}
	for _, edit := range edits {
		if err := l.discard(ctx, folder, edit); err != nil {
			return err
		}
	}
	return l.forgetPrincipals(ctx, folder)
}

func (l *Lab) affectsServices(folder *os.Root, name string) bool {
	if name == "init.sql" {
		info, err := folder.Stat(name)
		return err == nil && info.Size() > 0
	}
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains(append(l.Services(), "compose.yaml", "launch", "secrets"), top)
}

func (l *Lab) discard(ctx context.Context, folder *os.Root, edit workdir.Edit) error {
	service, _, _ := strings.Cut(edit.Name, "/")
	switch {
	case edit.Name == "init.sql":
		// The file itself is mounted, so a new one would not reach a running container.
		return folder.WriteFile(edit.Name, nil, 0o600)
	case slices.Contains(l.Spec.FlinkServices(), service):
		// Up takes a missing jar for an edit, and only a missing folder for a reset.
		// A taskmanager that signs off spares the next job a wait for slots that are gone.
		if containers, err := l.containersOf(ctx, service); err == nil {
			if err := l.retire(ctx, containers); err != nil {
				return err
			}
		}
		return folder.RemoveAll(service)
	}
	return folder.RemoveAll(edit.Name)
}

// forgetPrincipals has the KDC's launcher take its list of principals for a new one.
func (l *Lab) forgetPrincipals(ctx context.Context, folder *os.Root) error {
	if !l.Spec.Security.Kerberos() {
		return nil
	}
	_ = l.Kill(ctx, spec.KDC) // it keeps nothing in memory, and may have ended already
	applied, err := folder.OpenFile(l.layout.DataDir(spec.KDC)+"/principals", os.O_WRONLY|os.O_TRUNC, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return applied.Close()
}
