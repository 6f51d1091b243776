package stack

import (
	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// state is what a lab's folder remembers between commands.
type state struct {
	Format    int                 `json:"format"`
	Spec      spec.Lab            `json:"spec"`
	Mode      model.Mode          `json:"mode"`
	Temporary bool                `json:"temporary,omitempty"`
	Ports     map[string]int      `json:"ports"`
	Secrets   credentials.Secrets `json:"secrets"`
}

const (
	stateRecord = "state"
	// stateFormat 1 had no login. Up upgrades such a lab.
	stateFormat = 2
)

func loadState(folder workdir.Dir) (saved state, err error) {
	if err = folder.Load(stateRecord, &saved); err == nil && (saved.Format < 1 || saved.Format > stateFormat) {
		err = problem.Env("%s has format %d, and this lab reads format %d", folder, saved.Format, stateFormat).
			Try("Use the newer release of lab that made it.")
	}
	return saved, err
}

func saveState(l *Lab) error {
	m := l.Model
	return l.folder.Save(stateRecord, state{l.format, l.Spec, m.Mode, l.temporary, m.Ports, m.Secrets})
}

// load returns the lab in one of the host's folders.
func (h *Host) load(name string) (*Lab, error) {
	folder, err := workdir.Named(h.Home, name)
	if err != nil {
		return nil, err
	}
	saved, err := loadState(folder)
	if err != nil {
		return nil, err
	}
	return h.newLab(name, folder, saved)
}

func (h *Host) newLab(name string, folder workdir.Dir, s state) (*Lab, error) {
	m := &model.Lab{
		Name: name, Home: h.Home, Dir: folder, Spec: s.Spec, Mode: s.Mode, Secrets: s.Secrets, Ports: s.Ports,
	}
	if err := services.Declare(m); err != nil {
		return nil, err
	}
	lab := &Lab{
		Name: name, Dir: string(folder), Spec: s.Spec, Model: m,
		Containers: &Containers{lab: m, runtime: h.Runtime(folder)},
		host:       h, folder: folder, format: s.Format, temporary: s.Temporary,
	}
	lab.Faults, lab.Files = Faults{lab}, Files{lab}
	return lab, nil
}
