package render

import (
	"fmt"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Principal is an account at the KDC.
type Principal struct {
	Name, Password string
	// Keytabs are the files in the lab's folder that hold its key.
	Keytabs []string
}

// Principals lists the user, lab's own account, and the service under each of the brokers' names.
func (l Lab) Principals() []Principal {
	user := Principal{l.Spec.Security.User, l.Password(), []string{"secrets/user.keytab"}}
	for _, service := range l.Spec.FlinkServices() {
		user.Keytabs = append(user.Keytabs, service+"/secrets/user.keytab")
	}
	principals := []Principal{user, {Name: spec.Admin, Password: l.Secrets.Admin}}
	for _, name := range l.BrokerNames() {
		service := Principal{Name: l.Spec.Security.ServiceName + "/" + name, Password: l.Secrets.Broker}
		for _, broker := range l.brokers() {
			if broker.answersTo(name) {
				service.Keytabs = append(service.Keytabs, broker.Service+"/"+name+".keytab")
			}
		}
		principals = append(principals, service)
	}
	return principals
}

func (f *folder) addKerberos() {
	security := f.Spec.Security
	if !security.Kerberos() {
		return
	}
	for _, principal := range f.Principals() {
		f.addKeytabs(principal)
	}
	inLab := f.krb5Conf("kdc:88", false)
	f.add("kdc/krb5.conf", workdir.Editable, inLab)
	f.add("kdc/kdc.conf", workdir.Editable, f.expand("kerberos/kdc.conf.tmpl", f.Lab))
	f.add("kdc/principals", workdir.Editable, f.expand("kerberos/principals.tmpl", f.Lab))
	f.add("kdc/master-password", workdir.Editable, []byte(f.Secrets.Store))
	f.add("secrets/krb5.conf", workdir.Generated, f.krb5Conf(fmt.Sprint("127.0.0.1:", f.Ports[spec.KDC]), true))
	for _, service := range f.Spec.FlinkServices() {
		f.add(service+"/conf/krb5.conf", workdir.Removable, inLab)
	}
	for _, broker := range f.Spec.Brokers() {
		f.add(broker+"/krb5.conf", workdir.Editable, inLab)
	}
}

func (f *folder) addKeytabs(principal Principal) {
	if len(principal.Keytabs) == 0 {
		return
	}
	keytab, err := credentials.Keytab(principal.Name, f.Spec.Security.Realm, principal.Password)
	f.check(err)
	for _, name := range principal.Keytabs {
		ownership := workdir.Editable
		if strings.Contains(name, "/secrets/") {
			ownership = workdir.Removable
		}
		f.add(name, ownership, keytab)
	}
}

func (f *folder) krb5Conf(kdc string, onHost bool) []byte {
	return f.expand("kerberos/krb5.conf.tmpl", map[string]any{"Realm": f.Spec.Security.Realm, "KDC": kdc, "OnHost": onHost})
}
