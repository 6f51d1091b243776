package runner

import (
	"maps"
	"regexp"
	"slices"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
)

// The actions that leave a service broken. Crash is that of a service that did not start.
const (
	kill  = "kill"
	pause = "pause"
	cut   = "cut"
	crash = "crash"
)

// faults is what the steps so far have left broken.
type faults struct {
	lab   spec.Lab
	model model.Services
	// broken holds the services that are out of action, each with the action that did it.
	broken map[string]string
	// revoked and staleKey say that an ACL or a key was taken away, and not given back.
	revoked, staleKey bool
	// taskmanager is the one that JobsTaskmanager stood for last.
	taskmanager string
}

func (f *faults) inForce() bool { return len(f.broken) > 0 || f.revoked || f.staleKey }

func (f *faults) isBroken(service string) bool { return f.broken[service] != "" }

func (f *faults) services() []string { return slices.Sorted(maps.Keys(f.broken)) }

// causes returns the root causes that the faults in force can give a job.
func (f *faults) causes() (causes []*regexp.Regexp) {
	for service := range f.broken {
		causes = append(causes, causesOf(f.model.Find(service)))
	}
	if f.revoked {
		causes = append(causes, aclCauses)
	}
	if f.staleKey {
		causes = append(causes, kerberosCauses)
	}
	return causes
}

// outOfReach reports whether a fault keeps lab itself from a service.
func (f *faults) outOfReach(service string) bool {
	return f.isBroken(service) || f.isBroken(spec.Ports)
}

// blockingService returns a service whose fault stops every job, or keeps lab from seeing them.
func (f *faults) blockingService() string {
	if f.outOfReach(spec.Jobmanager) {
		return spec.Jobmanager
	}
	brokers := f.lab.Brokers()
	down := slices.DeleteFunc(slices.Clone(brokers), func(broker string) bool { return !f.isBroken(broker) })
	if 2*len(down) >= len(brokers) {
		return down[0]
	}
	return ""
}

// mayBeBlocked reports whether a fault is in force that stops some jobs and not others.
func (f *faults) mayBeBlocked() bool {
	return f.revoked || f.staleKey || slices.ContainsFunc(f.services(), func(service string) bool {
		return service != spec.SQLClient && !slices.Contains(f.lab.Taskmanagers(), service)
	})
}

func (f *faults) anyBrokerInReach() bool {
	return slices.ContainsFunc(f.lab.Brokers(), func(broker string) bool { return !f.outOfReach(broker) })
}
