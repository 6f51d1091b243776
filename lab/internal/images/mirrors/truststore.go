package mirrors

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"

	"software.sslmate.com/src/go-pkcs12"
)

// trustStore converts a PEM bundle for Java.
func trustStore(bundle []byte) ([]byte, error) {
	var entries []pkcs12.TrustStoreEntry
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		// Skip certificates that cannot be parsed. One of them would make Java refuse the whole store.
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			continue
		}
		name := fmt.Sprint("ca", len(entries))
		entries = append(entries, pkcs12.TrustStoreEntry{Cert: certificate, FriendlyName: name})
	}
	return pkcs12.Passwordless.EncodeTrustStoreEntries(entries, "")
}
