package stack

import (
	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

// Lab is one lab, running or not.
type Lab struct {
	Name string
	Dir  string
	Spec spec.Lab

	host   *Host
	folder workdir.Dir
	layout render.Lab
	// format is that of the folder, which stays the old one until an upgrade is whole.
	format int
	// temporary labs belong to the command that made them, which holds a claim until release.
	temporary bool
	release   func()
	// departed holds the ids of taskmanagers that ended without signing off.
	departed []string
}

// state is what a lab's folder remembers between commands.
type state struct {
	Format    int                 `json:"format"`
	Spec      spec.Lab            `json:"spec"`
	Mode      render.Mode         `json:"mode"`
	Temporary bool                `json:"temporary,omitempty"`
	Ports     map[string]int      `json:"ports"`
	Secrets   credentials.Secrets `json:"secrets"`
}

const (
	stateRecord = "state"
	// stateFormat 1 had no login. Up upgrades such a lab.
	stateFormat = 2
)

func (h *Host) load(name string) (*Lab, error) {
	folder, err := workdir.Named(h.Home, name)
	if err != nil {
		return nil, err
	}
	saved, err := loadState(folder)
	if err != nil {
		return nil, err
	}
	return h.lab(name, folder, saved)
}

func loadState(folder workdir.Dir) (saved state, err error) {
	if err = folder.Load(stateRecord, &saved); err == nil && (saved.Format < 1 || saved.Format > stateFormat) {
		err = problem.Env("%s has format %d, and this lab reads format %d", folder, saved.Format, stateFormat).
			Try("Use the newer release of lab that made it.")
	}
	return saved, err
}

func (h *Host) lab(name string, folder workdir.Dir, s state) (*Lab, error) {
	layout := render.Lab{Name: name, Home: h.Home, Dir: folder, Spec: s.Spec, Mode: s.Mode, Secrets: s.Secrets, Ports: s.Ports}
	var err error
	if layout.Flink, err = versions.FindFlink(s.Spec.Flink.Version); err != nil {
		return nil, err
	}
	if layout.Kafka, err = versions.FindKafka(s.Spec.Kafka.Version); err != nil {
		return nil, err
	}
	return &Lab{
		Name: name, Dir: string(folder), Spec: s.Spec,
		host: h, folder: folder, layout: layout, format: s.Format, temporary: s.Temporary,
	}, nil
}

func (l *Lab) save() error {
	return l.folder.Save(stateRecord, state{l.format, l.Spec, l.layout.Mode, l.temporary, l.layout.Ports, l.layout.Secrets})
}

// Services lists the lab's services.
func (l *Lab) Services() []string { return l.layout.Services() }

// Stock reports whether the lab runs with Flink's and Kafka's own flags and defaults.
func (l *Lab) Stock() bool { return l.layout.Mode == render.Stock }

// FlinkURL is the address of Flink's web UI and REST API. It holds no token.
func (l *Lab) FlinkURL() string { return l.layout.URL(spec.Jobmanager) }

// Bootstrap is bootstrap.servers for clients on the host.
func (l *Lab) Bootstrap() string { return l.layout.HostBootstrap() }
