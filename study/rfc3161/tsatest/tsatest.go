// Package tsatest makes throw-away timestamp authorities with openssl.
package tsatest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const config = `
[req]
distinguished_name = name
[name]
[root]
basicConstraints = critical,CA:true
keyUsage = keyCertSign
[signer]
basicConstraints = CA:false
extendedKeyUsage = critical,timeStamping
[mailer]
basicConstraints = CA:false
extendedKeyUsage = emailProtection
[tsa]
default_tsa = throwaway
[throwaway]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
signer_digest = sha256
default_policy = 1.2.3.4.1
digests = sha256
ess_cert_id_alg = sha256
`

const newCertificate = "req -x509 -config openssl.cnf -newkey rsa:2048 -nodes -days 2 "

// Authority is a root and a signer in a temporary folder.
type Authority struct {
	t      testing.TB
	Folder string
	// Roots is the path of its root certificate.
	Roots string
}

// New makes one, and skips the test where there is no openssl.
func New(t testing.TB) *Authority {
	t.Helper()
	if _, err := exec.LookPath("openssl"); err != nil {
		t.Skip("this test needs the openssl program")
	}
	a := &Authority{t: t, Folder: t.TempDir()}
	a.Roots = a.Write("root.pem", nil)
	a.Write("openssl.cnf", []byte(config))
	a.Write("serial", []byte("01"))
	a.OpenSSL(newCertificate + "-extensions root -subj /CN=Throwaway-root -keyout root.key -out root.pem")
	a.OpenSSL(newCertificate +
		"-extensions signer -subj /CN=Throwaway-authority -CA root.pem -CAkey root.key -keyout signer.key -out signer.pem")
	return a
}

// Write puts a file in the authority's folder, and gives its path.
func (a *Authority) Write(name string, content []byte) string {
	path := filepath.Join(a.Folder, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		a.t.Error(err)
	}
	return path
}

// OpenSSL runs openssl in the authority's folder: the words of command, then paths.
func (a *Authority) OpenSSL(command string, paths ...string) []byte {
	a.t.Helper()
	var complaints strings.Builder
	run := exec.Command("openssl", append(strings.Fields(command), paths...)...)
	run.Dir, run.Stderr = a.Folder, &complaints
	out, err := run.Output()
	if err != nil {
		a.t.Errorf("openssl %s: %v\n%s", command, err, complaints.String())
	}
	return out
}

// Reply answers the request in a file.
func (a *Authority) Reply(requestPath string) []byte {
	a.t.Helper()
	return a.OpenSSL("ts -reply -config openssl.cnf -queryfile", requestPath)
}

// Resign has a reply signed again under the same root, by a certificate that is
// not for timestamping. openssl ts refuses to do that itself.
func (a *Authority) Resign(reply []byte) []byte {
	a.t.Helper()
	a.Write("sound.tsr", reply)
	a.OpenSSL(newCertificate +
		"-extensions mailer -subj /CN=Throwaway-mailer -CA root.pem -CAkey root.key -keyout mailer.key -out mailer.pem")
	a.OpenSSL("ts -reply -config openssl.cnf -in sound.tsr -token_out -out token.der")
	a.OpenSSL("cms -verify -noverify -binary -inform DER -in token.der -out info.der")
	a.OpenSSL("cms -sign -binary -nodetach -md sha256 -econtent_type 1.2.840.113549.1.9.16.1.4 -in info.der -signer mailer.pem -inkey mailer.key -outform DER -out token.der")
	return a.OpenSSL("ts -reply -config openssl.cnf -token_in -in token.der")
}

// Serve answers requests on loopback until the test ends, and gives the address.
func (a *Authority) Serve() string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/timestamp-reply")
		_, _ = w.Write(a.Reply(a.Write("served.tsq", request)))
	}))
	a.t.Cleanup(server.Close)
	return server.URL
}
