package stack

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Lab is one lab, running or not.
type Lab struct {
	Name string
	Dir  string
	Spec spec.Lab
	// Model says which services the lab has, and all about them.
	Model *model.Lab

	Containers *Containers
	Faults     Faults
	Files      Files

	host   *Host
	folder workdir.Dir
	// format is that of the folder, which stays the old one until an upgrade is complete.
	format int
	// A temporary lab belongs to the command that made it, which holds a claim until it calls release.
	temporary bool
	release   func()
}

// Services lists the names of the lab's services.
func (l *Lab) Services() []string { return l.Model.Services.Names() }

// FlinkURL is the address of Flink's web UI and REST API. It holds no token.
func (l *Lab) FlinkURL() string { return l.Model.URL(spec.Jobmanager) }

// Flink returns a client of the jobmanager.
func (l *Lab) Flink() *flink.Cluster { return flinkClient(l.Model) }

func flinkClient(lab *model.Lab) *flink.Cluster {
	return flink.NewCluster(lab.URL(spec.Jobmanager)).WithToken(lab.Secrets.Token)
}

func gatewayClient(lab *model.Lab) *flink.Gateway {
	return flink.NewGateway(lab.URL(spec.SQLClient), flinkClient(lab))
}

// Mask hides secrets in text: the lab's own, and each value that was hidden in one of its statements or settings.
func (l *Lab) Mask(text string) string { return mask.For(l.Model).Text(text) }

// MaskError is Mask for an error's message, log and next step.
func (l *Lab) MaskError(err error) error { return mask.Error(l.Model, err) }

// maskError masks an error unless ctx has turned masking off.
func maskError(ctx context.Context, lab *Lab, err error) error {
	if mask.IsOff(ctx) {
		return err
	}
	return lab.MaskError(err)
}

// Connect returns the settings that `lab connect` prints. They are not masked.
func (l *Lab) Connect(form string) (string, error) {
	forms := l.Model.Services.Forms()
	name, known := forms[form]
	if !known && !slices.Contains(UsualForms, form) {
		return "", problem.Unknown("form", form, slices.Sorted(maps.Keys(forms)))
	}
	if name == flinkservice.CurlFile && !HasLogin(l) {
		return "", noLoginYet(l)
	}
	content, err := l.folder.Read(name)
	if !known || errors.Is(err, fs.ErrNotExist) {
		login := l.Spec.Security.Protocol + " " + l.Spec.Security.Mechanism
		return "", problem.Input("the lab %s (%s) has no %s settings", l.Name, login, form).
			Try("Use `lab connect properties`, or if the file was deleted, `lab up --name %s`.", l.Name)
	}
	return string(content), err
}

// UsualForms are the arguments of `lab connect` in a Kerberos lab with no further services.
var UsualForms = []string{"env", "flink", "jaas", "kcat", "krb5", "properties", "sql"}
