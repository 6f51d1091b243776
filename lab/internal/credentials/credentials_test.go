package credentials

import (
	"bytes"
	"crypto/x509"
	"encoding/hex"
	"slices"
	"testing"

	"github.com/jcmturner/gokrb5/v8/keytab"
	"software.sslmate.com/src/go-pkcs12"

	"flinklab/lab/internal/testkit"
)

func TestNoPasswordIsUsedTwice(t *testing.T) {
	all := slices.Concat(New().Passwords(), New().Passwords())
	slices.Sort(all)
	if len(slices.Compact(all)) != 10 || all[0] == "" {
		t.Errorf("got %q", all)
	}
}

func TestAKeytabHoldsTheKeyThatAKDCDerives(t *testing.T) {
	// The key is what `addent -password -e aes256-cts` of MIT's ktutil gives.
	const want = "17a1fa026a56accbcd8ac67df53721775fcae87d08bcbcdce5a26b26399d30f8"
	file, err := Keytab("kafka/kafka1", "LAB.TEST", "secret")
	testkit.Must(t, err)
	table := keytab.New()
	testkit.Must(t, table.Unmarshal(file))
	if got := hex.EncodeToString(table.Entries[0].Key.KeyValue); got != want {
		t.Errorf("got %s", got)
	}
	if again, _ := Keytab("kafka/kafka1", "LAB.TEST", "secret"); !bytes.Equal(again, file) {
		t.Error("the same password gave another file")
	}
}

func TestEachIdentityIsTrustedForItsOwnUseOnly(t *testing.T) {
	s := New()
	testkit.Must(t, s.Certify("flink", "lab-admin", []string{"localhost", "kafka1"}, nil))
	trusted, err := pkcs12.DecodeTrustStore(s.Certificates.TrustStore, s.Store)
	testkit.Must(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(trusted[0])
	serves := func(identity Identity, host string, use x509.ExtKeyUsage) bool {
		_, certificate, _, err := pkcs12.DecodeChain(identity.KeyStore, s.Store)
		testkit.Must(t, err)
		_, err = certificate.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, KeyUsages: []x509.ExtKeyUsage{use}})
		return err == nil
	}
	broker, user := s.Certificates.Broker, s.Certificates.User
	if !serves(broker, "kafka1", x509.ExtKeyUsageServerAuth) || !serves(user, "", x509.ExtKeyUsageClientAuth) {
		t.Error("an identity is not trusted")
	}
	if serves(broker, "kafka2", x509.ExtKeyUsageServerAuth) || serves(broker, "", x509.ExtKeyUsageClientAuth) ||
		serves(user, "", x509.ExtKeyUsageServerAuth) {
		t.Error("an identity is trusted for another's use")
	}
	config, err := s.Certificates.AdminTLS()
	testkit.Must(t, err)
	if name := config.Certificates[0].Leaf.Subject.CommonName; name != "lab-admin" || !config.RootCAs.Equal(roots) {
		t.Errorf("lab logs in as %s, or trusts another authority", name)
	}
}

func TestCertificatesAreReplacedOnlyForNewNames(t *testing.T) {
	s := New()
	testkit.Must(t, s.Certify("flink", "lab-admin", []string{"kafka1"}, nil))
	first := s.Certificates
	testkit.Must(t, s.Certify("flink", "lab-admin", []string{"kafka1"}, nil))
	if s.Certificates != first {
		t.Error("the same names gave new certificates")
	}
	if s.Certify("flink", "lab-admin", []string{"主机"}, nil) == nil || s.Certificates != first {
		t.Error("a name that no certificate can hold did not fail, or replaced the certificates")
	}
	testkit.Must(t, s.Certify("flink", "lab-admin", []string{"kafka1", "kafka2"}, nil))
	if s.Certificates == first {
		t.Error("a new host kept the old certificates")
	}
}
