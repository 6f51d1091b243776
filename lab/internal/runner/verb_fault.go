package runner

import (
	"context"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// JobsTaskmanager is what a fault calls the taskmanager that runs the job that started last.
const JobsTaskmanager = "taskmanager"

// Fault breaks or repairs one service. Exactly one action is set.
type Fault struct {
	Kill      string `yaml:"kill,omitempty"`
	Start     string `yaml:"start,omitempty"`
	Restart   string `yaml:"restart,omitempty"`
	Pause     string `yaml:"pause,omitempty"`
	Resume    string `yaml:"resume,omitempty"`
	Cut       string `yaml:"cut,omitempty"`
	Reconnect string `yaml:"reconnect,omitempty"`
	RotateKey string `yaml:"rotateKey,omitempty"`
	// UpdateKeytab goes with RotateKey.
	UpdateKeytab bool `yaml:"updateKeytab,omitempty"`
}

// Help describes each key.
func (Fault) Help() map[string]string {
	return map[string]string{
		"kill": "Kills this service without warning. " +
			"Here and below, taskmanager is the one that runs the last job.",
		"start":        "Starts this service after a kill.",
		"restart":      "Stops this service and starts it again.",
		"pause":        "Freezes this service.",
		"resume":       "Lets this service go on after a pause.",
		"cut":          "Takes this service off the network.",
		"reconnect":    "Puts this service back on the network.",
		"rotateKey":    "Gives this principal a new key at the KDC.",
		"updateKeytab": "With rotateKey: also write the new key to the keytabs.",
	}
}

// Action returns the fault's key, as the file has it, and its service or principal.
func (f *Fault) Action() (action, target string) {
	for _, pair := range [][2]string{
		{"kill", f.Kill}, {"start", f.Start}, {"restart", f.Restart}, {"pause", f.Pause},
		{"resume", f.Resume}, {"cut", f.Cut}, {"reconnect", f.Reconnect},
	} {
		if pair[1] != "" {
			return pair[0], pair[1]
		}
	}
	return "rotateKey", f.RotateKey
}

func (f *Fault) check(c *stepChecker) {
	c.OneOf(f, "fault", "kill", "start", "restart", "pause", "resume", "cut", "reconnect", "rotateKey")
	for _, name := range []*string{&f.Kill, &f.Start, &f.Restart, &f.Pause, &f.Resume, &f.Cut, &f.Reconnect} {
		if *name != "" {
			c.Pick(name, "service", append(c.model.Usable().Names(), JobsTaskmanager))
		}
	}
	switch {
	case f.RotateKey == "" && f.UpdateKeytab:
		c.Report(&f.UpdateKeytab, problem.Input("updateKeytab goes with rotateKey"))
	case f.RotateKey == "":
	case !c.model.NeedKerberos():
		c.Report(&f.RotateKey, problem.Input("rotateKey needs a KDC, and this lab has none").
			Try("Use the preset kerberos or kerberos-ssl."))
	default:
		rule := spec.NameRule{What: "a principal", Marks: "._-/@", First: "_", Most: 256}
		c.Report(&f.RotateKey, rule.Check(f.RotateKey))
	}
}

func (f *Fault) subject() string {
	action, target := f.Action()
	return action + " " + target
}

func (*Fault) traits() traits { return traits{alters: true, endsJobs: true} }

func (*Fault) inputs() inputs { return inputs{} }

func (f *Fault) run(ctx context.Context, r *Attached) (err error) {
	action, target := f.Action()
	if f.RotateKey != "" {
		return r.injector.disrupt(ctx, disruption{causes: kerberosCauses, work: func() error {
			r.faults.staleKey = !f.UpdateKeytab
			return r.lab.Faults.RotateKey(ctx, target, f.UpdateKeytab)
		}})
	}
	actions := r.lab.Faults
	undo := map[string]serviceAction{
		"start": actions.Start, "resume": actions.Resume, "reconnect": actions.Reconnect,
	}[action]
	if target, err = r.injector.resolveTarget(ctx, target, undo != nil); err != nil {
		return err
	}
	return r.injector.disrupt(ctx, disruption{services: []string{target}, work: func() error {
		switch {
		case undo != nil:
			return r.injector.undo(ctx, target, undo)
		case f.Restart != "":
			return r.injector.restart(ctx, target)
		case action == kill:
			r.injector.noteStop(ctx, target)
		}
		if target == spec.KDC && !r.faults.inForce() && len(r.later.steps) > 0 {
			if client, err := r.kafka.connect(); err == nil {
				_, _ = client.Topics(ctx) // lab logs in while it can, for the checks that follow
			}
		}
		r.faults.broken[target] = action
		apply := map[string]serviceAction{kill: actions.Kill, pause: actions.Pause, cut: actions.Cut}[action]
		return apply(ctx, target)
	}})
}
