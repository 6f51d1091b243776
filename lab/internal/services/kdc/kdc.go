// Package kdc declares the MIT Kerberos KDC, and writes the keytabs that other services have asked for.
package kdc

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

//go:embed *.sh *.tmpl
var files embed.FS

// Outputs are patterns for what the KDC writes to a lab's folder.
var Outputs = []string{"data/kdc-*"}

const port = 88

// Declare adds the service, if another one has asked for a keytab.
func Declare(lab *model.Lab) {
	if !lab.Services.NeedKerberos() {
		return
	}
	dataDir := "data/kdc-" + lab.Spec.Security.Realm
	lab.Services = append(lab.Services, &model.Service{
		Name: spec.KDC, Kind: model.KindKDC, Ports: []int{port},
		Container: model.Container{
			Image: model.Image{Builtin: model.ToolsImage}, Hostname: spec.KDC,
			Entrypoint: []string{"bash", "/lab/kdc.sh"},
			Env:        map[string]string{"KRB5_CONFIG": "/etc/krb5kdc/krb5.conf"},
			Mounts:     []model.Mount{model.Launchers, {Source: spec.KDC, Target: "/etc/krb5kdc"}},
			DataDir:    dataDir,
		},
		Files: func(f *model.Folder) { addFiles(f, lab) },
		Offers: model.Offers{
			Name:  spec.KDC,
			Forms: map[string]string{"krb5": "secrets/krb5.conf"},
			HostEnv: func() []model.Option {
				config := lab.Dir.Path("secrets/krb5.conf")
				return []model.Option{
					{Key: "KRB5_CONFIG", Value: config},
					{Key: "KRB5_CLIENT_KTNAME", Value: lab.Dir.Path("secrets/user.keytab")},
					{Key: "KRB5CCNAME", Value: "FILE:" + lab.Dir.Path(dataDir+"/tickets")},
					{Key: "KAFKA_OPTS", Value: "-Djava.security.krb5.conf=" + config},
				}
			},
		},
	})
}

// ClientConfig returns the krb5.conf of a service in the lab.
func ClientConfig(f *model.Folder, lab *model.Lab) []byte {
	return krb5Conf(f, lab, fmt.Sprint(spec.KDC, ":", port), false)
}

func krb5Conf(f *model.Folder, lab *model.Lab, address string, onHost bool) []byte {
	data := map[string]any{"Realm": lab.Spec.Security.Realm, "KDC": address, "OnHost": onHost}
	return f.Template(files, "krb5.conf.tmpl", data)
}

func addFiles(f *model.Folder, lab *model.Lab) {
	f.AddLaunchers(files, lab, "kdc.sh")
	f.Add("kdc/krb5.conf", workdir.Editable, ClientConfig(f, lab))
	f.Add("kdc/kdc.conf", workdir.Editable, f.Template(files, "kdc.conf.tmpl", lab))
	kadmin := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	principals := f.Template(files, "principals.tmpl", lab, template.FuncMap{"kadmin": kadmin})
	f.Add("kdc/principals", workdir.Editable, principals)
	f.Add("kdc/master-password", workdir.Editable, []byte(lab.Secrets.Store))
	onHost := krb5Conf(f, lab, fmt.Sprint("127.0.0.1:", lab.Ports[spec.KDC]), true)
	f.Add("secrets/krb5.conf", workdir.Generated, onHost)
	for _, principal := range lab.Principals() {
		if len(principal.Keytabs) > 0 {
			addKeytabs(f, lab, principal)
		}
	}
}

// addKeytabs derives the key from the password, so no service has to wait for the KDC.
func addKeytabs(f *model.Folder, lab *model.Lab, principal model.Principal) {
	keytab, err := credentials.Keytab(principal.Name, lab.Spec.Security.Realm, principal.Password)
	f.Check(err)
	for _, name := range principal.Keytabs {
		file := workdir.File{Name: name, Content: keytab, Ownership: workdir.Editable}
		folder, _, _ := strings.Cut(name, "/")
		switch owner := lab.Services.Find(folder); {
		case owner == nil:
		case owner.Kind == model.KindFlink:
			file.Ownership = workdir.Removable // deleting it is a way to reproduce an error
		case owner.Container.ImageUser:
			file.Mode = workdir.Readable
		}
		f.Files = append(f.Files, file)
	}
}
