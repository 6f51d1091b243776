// Package credentials makes a lab's passwords, keytabs and certificates.
package credentials

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"
)

// Secrets are made once for a lab and kept in its folder.
type Secrets struct {
	// User is the user's password unless the lab file gives one.
	User string `json:"user"`
	// Admin is the password of lab's own super user.
	Admin string `json:"admin"`
	// Broker is what the brokers log in to each other with, and what their Kerberos keys derive from.
	Broker string `json:"broker"`
	// Store protects the key stores and the KDC's database.
	Store string `json:"store"`
	// Token is the login to Flink's REST API, web UI and SQL gateway. A lab of format 1 has none.
	Token string `json:"token,omitempty"`
	// Certificates is nil until the lab uses TLS.
	Certificates *Certificates `json:"certificates,omitempty"`
}

// New returns secrets that no other lab has.
func New() Secrets {
	return Secrets{User: rand.Text(), Admin: rand.Text(), Broker: rand.Text(), Store: rand.Text(), Token: rand.Text()}
}

// Passwords lists the generated secrets that could appear in text.
func (s Secrets) Passwords() []string {
	passwords := []string{s.User, s.Admin, s.Broker, s.Store}
	if s.Token != "" {
		passwords = append(passwords, s.Token)
	}
	return passwords
}

// Derive returns another password of the lab. The same name always gives the same password, so it is not stored.
func (s Secrets) Derive(name string) string {
	mac := hmac.New(sha256.New, []byte(s.Admin))
	mac.Write([]byte(name))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil))[:26]
}

// Keytab holds the key that a KDC derives from the same password. That lets
// every container have its keytab before the KDC has started.
func Keytab(principal, realm, password string) ([]byte, error) {
	const firstKeyVersion = 1
	table := keytab.New()
	// A fixed time makes the same password give the same file.
	made := time.Unix(0, 0)
	err := table.AddEntry(principal, realm, password, made, firstKeyVersion, etypeID.AES256_CTS_HMAC_SHA1_96)
	if err != nil {
		return nil, fmt.Errorf("make a keytab for %s: %w", principal, err)
	}
	return table.Marshal()
}
