package rfc3161

import (
	"crypto/x509"
	"encoding/pem"

	"memaudit/study/refuse"
)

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
