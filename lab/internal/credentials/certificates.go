package credentials

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"software.sslmate.com/src/go-pkcs12"
)

// Certificates are a lab's own authority and all that it signed. The
// authority's key is not kept, so nobody can sign other certificates with it.
type Certificates struct {
	// Names are the users and hosts that the certificates were made for.
	Names      []string `json:"names"`
	Authority  []byte   `json:"authority"`
	TrustStore []byte   `json:"trustStore"`
	Broker     Identity `json:"broker"`
	User       Identity `json:"user"`
	Admin      Identity `json:"admin"`
	// Servers holds the identities of other services, by name.
	Servers map[string]Identity `json:"servers,omitempty"`
}

// Identity is a certificate and its key, as PEM and as a PKCS #12 store.
type Identity struct {
	Certificate []byte `json:"certificate"`
	Key         []byte `json:"key"`
	KeyStore    []byte `json:"keyStore"`
}

// Certify makes the certificates, unless they already exist for exactly these names.
// Brokers holds the brokers' host names, and servers those of each other service.
func (s *Secrets) Certify(user, admin string, brokers []string, servers map[string][]string) error {
	names := append([]string{user, admin}, brokers...)
	for _, service := range slices.Sorted(maps.Keys(servers)) {
		names = append(names, service+"="+strings.Join(servers[service], ","))
	}
	if s.Certificates != nil && slices.Equal(s.Certificates.Names, names) {
		return nil
	}
	authority, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "lab authority"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return err
	}
	certificates := &Certificates{Names: names, Authority: encode("CERTIFICATE", authority.certificate.Raw)}
	var errs [4]error
	trusted := []*x509.Certificate{authority.certificate}
	certificates.TrustStore, errs[0] = pkcs12.Modern2023.EncodeTrustStore(trusted, s.Store)
	certificates.Broker, errs[1] = authority.issue("broker", brokers, s.Store)
	certificates.User, errs[2] = authority.issue(user, nil, s.Store)
	certificates.Admin, errs[3] = authority.issue(admin, nil, s.Store)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	certificates.Servers = map[string]Identity{}
	for service, hosts := range servers {
		certificates.Servers[service], err = authority.issue(service, hosts, s.Store)
		if err != nil {
			return err
		}
	}
	s.Certificates = certificates
	return nil
}

// AdminTLS is how lab's own client trusts the brokers and proves who it is.
func (c *Certificates) AdminTLS() (*tls.Config, error) {
	pair, err := tls.X509KeyPair(c.Admin.Certificate, c.Admin.Key)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.Authority)
	return &tls.Config{
		RootCAs: roots, Certificates: []tls.Certificate{pair}, ServerName: "localhost", MinVersion: tls.VersionTLS12,
	}, nil
}

type keyPair struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// sign gives template a new key and the signature of authority, or its own if that is nil.
func sign(template *x509.Certificate, authority *keyPair) (*keyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if authority == nil {
		authority = &keyPair{template, key}
	}
	// The engine's clock can lag behind the host's, as after a laptop has slept.
	template.NotBefore, template.NotAfter = time.Now().AddDate(0, 0, -7), time.Now().AddDate(10, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, authority.certificate, key.Public(), authority.key)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	return &keyPair{certificate, key}, err
}

// issue makes a server's identity if there are hosts, and otherwise a client's.
func (p *keyPair) issue(name string, hosts []string, storePassword string) (Identity, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	if len(hosts) > 0 {
		template.DNSNames, template.IPAddresses = hosts, []net.IP{net.IPv4(127, 0, 0, 1)}
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	}
	leaf, err := sign(template, p)
	if err != nil {
		return Identity{}, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(leaf.key)
	if err != nil {
		return Identity{}, err
	}
	chain := []*x509.Certificate{p.certificate}
	store, err := pkcs12.Modern2023.Encode(leaf.key, leaf.certificate, chain, storePassword)
	return Identity{encode("CERTIFICATE", leaf.certificate.Raw), encode("PRIVATE KEY", key), store}, err
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
