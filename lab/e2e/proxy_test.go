//go:build e2e

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"sync/atomic"
	"time"
)

// proxy is a company's proxy. It asks for a login, and shows HTTPS clients certificates from the company's own CA.
type proxy struct {
	// env sets a machine up for it.
	env      []string
	requests atomic.Int32
	// inspector is where every tunnel ends.
	inspector *httptest.Server
}

const proxyLogin = "staff:proxy-password"

func newProxy(s *sandbox, listener net.Listener) *proxy {
	s.t.Helper()
	ca, err := certify(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Company CA"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	s.Check(err)
	p := &proxy{}
	p.inspector = httptest.NewUnstartedServer(p.forward("https"))
	p.inspector.TLS = &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		host := hello.ServerName
		return certify(&x509.Certificate{Subject: pkix.Name{CommonName: host}, DNSNames: []string{host}}, ca)
	}}
	p.inspector.StartTLS()
	s.t.Cleanup(p.inspector.Close)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: p}}
	server.Start()
	s.t.Cleanup(server.Close)

	url := "http://" + proxyLogin + "@" + listener.Addr().String()
	trusted := s.Write("company.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Leaf.Raw})))
	p.env = []string{"http_proxy=" + url, "https_proxy=" + url, "SSL_CERT_FILE=" + trusted, "PIP_CERT="}
	return p
}

// certify makes a key and its certificate, which signs itself if there is no issuer.
func certify(subject *x509.Certificate, issuer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: subject, PrivateKey: key}
	}
	subject.NotBefore, subject.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, subject, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func (p *proxy) forward(scheme string) http.Handler {
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		p.requests.Add(1)
		r.Out.URL.Scheme, r.Out.URL.Host = scheme, r.In.Host
	}}
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(proxyLogin)):
		w.Header().Set("Proxy-Authenticate", `Basic realm="company"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.tunnel(w)
	default:
		p.forward("http").ServeHTTP(w, r)
	}
}

func (p *proxy) tunnel(w http.ResponseWriter) {
	far, err := net.Dial("tcp", p.inspector.Listener.Addr().String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	// The client reports a broken tunnel.
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
	_, _ = io.Copy(near, far)
}
