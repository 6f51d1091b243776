package stack

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// portAttempts is how often other programs may take a port between its choosing and its binding.
const portAttempts = 10

// UpOptions adjust how a lab starts.
type UpOptions struct {
	// Stock starts Flink and Kafka with their own flags and defaults.
	Stock bool
	// Temporary marks a lab that the caller will purge, whole. If the caller dies first, it is Abandoned.
	Temporary bool
	// BeforeStart may change the lab's folder once it is written.
	BeforeStart func(*Lab) error
	// training marks the lab that the start-up archives are made from.
	training bool
}

func (o UpOptions) mode() model.Mode {
	switch {
	case o.training:
		return model.Training
	case o.Stock:
		return model.Stock
	}
	return model.Tuned
}

// startup is one lab on its way up. Each phase fills in what the later ones need.
type startup struct {
	host     *Host
	name     string
	folder   workdir.Dir
	settings spec.Lab
	options  UpOptions

	packages packages
	unlock   func()
	// lab is the lab as it shall be. Before is the lab as it was, or nil if the folder is new.
	lab, before *Lab
	// composed lists the services of the compose file, and held those that are started later.
	composed, held []string
}

type phase func(context.Context) error

// run takes the phases in order, until one fails.
func (s *startup) run(ctx context.Context, phases ...phase) error {
	for _, next := range phases {
		if err := next(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Up does what is left to do for the named lab to run with these settings, and
// returns when a first statement would work. Once the lab has a folder it is
// returned even with an error, for the caller to inspect or remove.
func (h *Host) Up(ctx context.Context, name string, settings spec.Lab, options UpOptions) (*Lab, error) {
	folder, err := workdir.Named(h.Home, name)
	if err != nil {
		return nil, err
	}
	s := &startup{host: h, name: name, folder: folder, settings: settings, options: options, unlock: func() {}}
	defer func() { s.unlock() }()
	err = s.run(ctx, s.fetch, s.addArchives, s.lock, s.declare, s.write, s.compareSettings, s.callBeforeStart, s.start)
	err = s.finish(ctx, err)
	return s.lab, err
}

// finish takes the outcome of the phase start. If a port was taken it tries others, and then it waits for the lab.
func (s *startup) finish(ctx context.Context, err error) error {
	for attempt := 1; errors.Is(err, runtime.ErrPortTaken) && attempt < portAttempts; attempt++ {
		progress.Notice(ctx, "Another program took one of the lab's ports, so it gets a different one.")
		err = s.run(ctx, s.write, s.start)
	}
	if err != nil {
		return err
	}
	return awaitReady(ctx, s.lab, s.held, func(ctx context.Context, client *kafka.Client) error {
		return provision(ctx, client, s.lab, s.before)
	})
}

// Render writes a lab into dir, for plain `docker compose up` to run without lab.
func (h *Host) Render(ctx context.Context, dir string, settings spec.Lab, options UpOptions) (*Lab, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := workdir.NameFrom(filepath.Base(dir))
	s := &startup{host: h, name: name, folder: workdir.Dir(dir), settings: settings}
	s.options.Stock = options.Stock
	err = s.run(ctx, s.fetch, s.addArchives, s.declare, s.disown, s.write)
	if err != nil || !needsProvisioning(settings) {
		return s.lab, err
	}
	// Only a running Kafka can store topics, ACLs and SCRAM passwords. They then stay in the folder.
	err = s.finish(ctx, s.start(ctx))
	return s.lab, errors.Join(err, s.lab.Containers.removeAll(context.WithoutCancel(ctx), true))
}

func (s *startup) fetch(ctx context.Context) error {
	return progress.Phase(ctx, "Get the images and jars", func() (err error) {
		s.packages, err = fetchPackages(ctx, s.host, s.settings, false)
		return err
	})
}

func (s *startup) addArchives(ctx context.Context) (err error) {
	if s.options.mode() == model.Tuned {
		s.packages.Archives, err = archiveFiles(ctx, s.host, s.settings, s.packages)
	}
	return err
}

func (s *startup) lock(ctx context.Context) error {
	unlock, err := s.folder.Lock(ctx)
	if err == nil {
		s.unlock = unlock
	}
	return err
}

// declare makes the lab's model, with the secrets and ports that its folder has, or with new secrets.
func (s *startup) declare(context.Context) error {
	saved, err := loadState(s.folder)
	if errors.Is(err, fs.ErrNotExist) {
		saved, err = state{Format: stateFormat, Secrets: credentials.New(), Temporary: s.options.Temporary}, nil
	} else if err == nil {
		s.before, err = s.host.newLab(s.name, s.folder, saved)
	}
	if err != nil {
		return err
	}
	saved.Secrets.Token = cmp.Or(saved.Secrets.Token, rand.Text())
	saved.Spec, saved.Mode, saved.Temporary = s.settings, s.options.mode(), saved.Temporary && s.options.Temporary
	lab, err := s.host.newLab(s.name, s.folder, saved)
	if err != nil {
		return err
	}
	lab.Model.Sources = s.packages.Sources
	if err := services.Certify(lab.Model); err != nil {
		return err
	}
	if lab.temporary {
		if lab.release, _, err = s.folder.Claim(); err != nil {
			return err
		}
	}
	s.lab = lab
	return nil
}

// disown makes the lab one that no LAB_HOME manages, so that `lab ls` and `lab prune` leave it alone.
func (s *startup) disown(context.Context) error {
	s.lab.Model.Home = ""
	return nil
}

// compareSettings deals with the changes of settings that writing the files does not cover.
func (s *startup) compareSettings(ctx context.Context) error {
	if s.before == nil {
		return nil
	}
	topicsDir := func(lab *Lab) string { return lab.Model.Services.Find(lab.Spec.Brokers()[0]).Container.DataDir }
	if topicsDir(s.before) != topicsDir(s.lab) {
		progress.Notice(ctx, "Another Kafka version or number of brokers has topics of its own. "+
			"The earlier ones stay in %s.", s.folder.Path("data"))
	}
	if s.before.Spec.Network != s.lab.Spec.Network {
		// Compose would move the containers to the new network, and lose their service names on the way.
		return s.lab.Containers.removeAll(ctx, true)
	}
	return nil
}

func (s *startup) callBeforeStart(context.Context) error {
	if s.options.BeforeStart == nil {
		return nil
	}
	return s.options.BeforeStart(s.lab)
}

// start starts the containers, except those that wait for another service or run once.
func (s *startup) start(ctx context.Context) error {
	containers := s.lab.Containers
	existing, err := containers.list(ctx)
	if err != nil {
		return err
	}
	if err := s.lab.Faults.undoAll(ctx, existing); err != nil {
		return err
	}
	noteDeparted(ctx, containers)
	held := s.lab.Model.Services.Where(isHeld)
	var only []string
	if len(held) > 0 {
		waits := func(name string) bool { return held.Find(name) != nil }
		only = slices.DeleteFunc(slices.Clone(s.composed), waits)
	}
	err = progress.Phase(ctx, "Start the containers", func() error { return containers.runtime.Apply(ctx, only) })
	if err != nil || len(held) == 0 {
		return blameCommand(s.lab.Model, err)
	}
	// A task that is done does not run again, unless its container has just been replaced.
	existing, err = containers.list(ctx)
	s.held = held.Where(func(service *model.Service) bool {
		container, _ := containerOf(existing, service.Name)
		return !isDone(service, container)
	}).Names()
	return err
}

// blameCommand names the service whose program the runtime could not run. The runtime names only the program.
func blameCommand(lab *model.Lab, err error) error {
	for _, service := range lab.Services.Servers() {
		words := slices.Concat(service.Container.Entrypoint, service.Container.Command)
		if err != nil && len(words) > 0 && strings.Contains(err.Error(), "exec: "+strconv.Quote(words[0])) {
			return problem.Failure("%s cannot run %s", service.Name, words[0]).WithLog(err.Error()).
				Try("Check its command and entrypoint: the program must be an executable in the image or in files.")
		}
	}
	return err
}
