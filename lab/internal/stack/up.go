package stack

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/render"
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
}

func (o UpOptions) mode() render.Mode {
	if o.Stock {
		return render.Stock
	}
	return render.Tuned
}

// Up does what is left to do for the named lab to run with these settings, and
// returns when a first statement would work. Once the lab has a folder it is
// returned even with an error, for the caller to inspect or remove.
func (h *Host) Up(ctx context.Context, name string, settings spec.Lab, options UpOptions) (*Lab, error) {
	folder, err := workdir.Named(h.Home, name)
	if err != nil {
		return nil, err
	}
	parts, err := h.fetch(ctx, settings, options.mode())
	if err != nil {
		return nil, err
	}
	return h.up(ctx, name, folder, parts, options)
}

func (h *Host) up(ctx context.Context, name string, folder workdir.Dir, parts parts, options UpOptions) (*Lab, error) {
	unlock, err := folder.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	lab, before, err := h.draft(name, folder, parts, options.Temporary)
	if err != nil {
		return nil, err
	}
	if err := lab.write(ctx, parts.sources, before); err != nil {
		return lab, err
	}
	if before != nil && before.layout.DataDir("kafka1") != lab.layout.DataDir("kafka1") {
		progress.Notice(ctx, "Another Kafka version or number of brokers has topics of its own. The earlier ones stay in %s.", folder.Path("data"))
	}
	if before != nil && before.Spec.Network != lab.Spec.Network {
		// Compose would move the containers to the new network, and lose their service names on the way.
		if err := lab.dismantle(ctx, true); err != nil {
			return lab, err
		}
	}
	if options.BeforeStart != nil {
		if err := options.BeforeStart(lab); err != nil {
			return lab, err
		}
	}
	return lab, lab.start(ctx, parts.sources, before)
}

// draft returns the lab as it shall be and, if the folder has one, as it was.
func (h *Host) draft(name string, folder workdir.Dir, parts parts, temporary bool) (lab, before *Lab, err error) {
	saved, err := loadState(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		saved = state{Format: stateFormat, Secrets: credentials.New(), Temporary: temporary}
	case err != nil:
		return nil, nil, err
	default:
		if before, err = h.lab(name, folder, saved); err != nil {
			return nil, nil, err
		}
	}
	saved.Secrets.Token = cmp.Or(saved.Secrets.Token, rand.Text())
	saved.Spec, saved.Mode, saved.Temporary = parts.settings, parts.mode, saved.Temporary && temporary
	if lab, err = h.lab(name, folder, saved); err != nil {
		return nil, nil, err
	}
	lab.layout.Images, lab.layout.User = parts.images, h.Engine.HostUser()
	if lab.Spec.Security.TLS() {
		err = lab.layout.Secrets.Certify(lab.Spec.Security.User, spec.Admin, lab.layout.BrokerNames())
	}
	if err == nil && lab.temporary {
		lab.release, _, err = folder.Claim()
	}
	return lab, before, err
}

// write brings the folder up to date, and removes the containers whose files change.
func (l *Lab) write(ctx context.Context, sources render.Sources, before *Lab) error {
	return progress.Phase(ctx, "Write the lab's folder", func() error {
		containers, err := l.containers(ctx)
		if err != nil {
			return err
		}
		if err := l.choosePorts(containers); err != nil {
			return err
		}
		plan, err := makeWay(ctx, l, before, sources, containers)
		if err != nil {
			return err
		}
		// The secrets are saved first: files that hold them must not outlive them.
		if err := l.save(); err != nil {
			return err
		}
		if err := l.makeDataDirs(); err != nil {
			return err
		}
		l.host.withSpares(ctx, plan.TakeSpares)
		if err := plan.Apply(func() error { return l.createEarly(ctx, containers) }); err != nil {
			return err
		}
		if l.format != stateFormat {
			l.format = stateFormat
			if err := l.save(); err != nil {
				return err
			}
		}
		return render.Validate(ctx, l.folder)
	})
}

// makeWay plans the writing of the files, and removes the containers that must not outlast it.
func makeWay(
	ctx context.Context, lab, before *Lab, sources render.Sources, containers []engine.Container,
) (*workdir.Plan, error) {
	if lab.format != stateFormat {
		return upgrade(ctx, lab, before, sources)
	}
	files, err := render.Files(lab.layout, sources)
	if err != nil {
		return nil, err
	}
	plan, err := lab.folder.Plan(files)
	if err != nil {
		return nil, err
	}
	return plan, lab.retire(ctx, outdated(containers, plan.Changes()))
}

// createEarly makes a new lab's containers before its jars are copied. Making a
// container flushes the disk, which a gigabyte of fresh copies would hold up.
func (l *Lab) createEarly(ctx context.Context, existing []engine.Container) error {
	if len(existing) == 0 && l.layout.Home != "" {
		_ = l.compose(ctx, "up", "--no-start") // starting them meets the same error, and knows what to do
	}
	return ctx.Err()
}

func (l *Lab) compose(ctx context.Context, args ...string) error {
	return l.host.Engine.Compose(ctx, l.Dir, append([]string{"--project-name", l.folder.Project()}, args...)...)
}

// outdated picks the containers that would go on with old files. Compose sees to changes of its own file.
func outdated(containers []engine.Container, changed []string) []engine.Container {
	return slices.DeleteFunc(slices.Clone(containers), func(container engine.Container) bool {
		return !slices.ContainsFunc(changed, func(name string) bool {
			return strings.HasPrefix(name, serviceOf(container)+"/") ||
				strings.HasPrefix(name, "launch/") && !strings.HasPrefix(name, render.ArchivesDir)
		})
	})
}

// makeDataDirs keeps Docker from making them, which it would do as root.
func (l *Lab) makeDataDirs() error {
	for _, service := range l.Services() {
		if err := os.MkdirAll(l.folder.Path(l.layout.DataDir(service)), 0o700); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) start(ctx context.Context, sources render.Sources, before *Lab) error {
	if err := l.composeUp(ctx, sources); err != nil {
		return err
	}
	return l.await(ctx, func(ctx context.Context, client *kafka.Client) error { return l.provision(ctx, client, before) })
}

func (l *Lab) composeUp(ctx context.Context, sources render.Sources) error {
	containers, err := l.containers(ctx)
	if err == nil {
		err = l.heal(ctx, containers)
	}
	if err != nil {
		return err
	}
	l.noteDeparted(ctx)
	for attempt := 1; ; attempt++ {
		err := progress.Phase(ctx, "Start the containers", func() error {
			return l.compose(ctx, "up", "--detach", "--remove-orphans")
		})
		if !errors.Is(err, engine.ErrPortTaken) || attempt == portAttempts {
			return err
		}
		progress.Notice(ctx, "Another program took one of the lab's ports, so it gets a different one.")
		if err := l.write(ctx, sources, l); err != nil {
			return err
		}
	}
}
