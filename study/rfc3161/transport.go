package rfc3161

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

const (
	// sizeLimit is far above a reply with its chain, or a system's list of roots.
	sizeLimit = 1 << 20
	timeout   = 30 * time.Second
)

// Post sends a request to an authority, and gives its reply unchecked.
func Post(address string, request Request) ([]byte, error) {
	// A redirect would send the request somewhere that the user did not name.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Post(address, "application/timestamp-query", bytes.NewReader(request.DER))
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered with HTTP status %d", response.StatusCode)
	}
	return readLimited(response.Body)
}

// ReadFile reads a reply or a file of roots.
func ReadFile(path string) ([]byte, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := readLimited(file)
	if err != nil {
		return nil, refuse.Unreadable(path, err)
	}
	return content, nil
}

// ReadRoots reads a PEM file.
func ReadRoots(path string) (Roots, error) {
	text, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseRoots(text)
}

func readLimited(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, sizeLimit+1))
	if len(content) > sizeLimit {
		return nil, errors.New("it is larger than 1 MiB")
	}
	return content, err
}

const certificateBlock = "CERTIFICATE"

// Roots are the certificates that someone has chosen to trust.
type Roots []*x509.Certificate

// ParseRoots reads the certificates of a PEM file, and refuses one that has none.
func ParseRoots(text []byte) (roots Roots, err error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil && block.Type == certificateBlock {
			roots = append(roots, certificate)
		}
	}
	if len(roots) == 0 {
		return nil, refuse.Because("the file of roots holds no certificate in PEM").
			Hint("give the root certificate that the timestamp authority publishes: a text file with the line BEGIN CERTIFICATE")
	}
	return roots, nil
}

// PEM holds only certificates, so a key that shared their file is never published.
func (r Roots) PEM() string {
	var text []byte
	for _, certificate := range r {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: certificate.Raw})...)
	}
	return string(text)
}

// poolOf is never nil, which x509 would read as the system's roots.
func poolOf(certificates []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool
}
