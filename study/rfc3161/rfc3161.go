// Package rfc3161 makes timestamp requests and checks the replies. The library
// beneath it parses a token but trusts any signer, so the checks are made here.
package rfc3161

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/digitorus/pkcs7"
	"github.com/digitorus/timestamp"
)

var (
	oidExtendedKeyUsage = asn1.ObjectIdentifier{2, 5, 29, 37}
	oidTimestampInfo    = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 1, 4}

	errNotReply = errors.New("it is not an RFC 3161 reply")
)

// Request asks for a timestamp. Nonce is in hexadecimal.
type Request struct {
	DER   []byte
	Nonce string
}

// NewRequest asks for a token, with its certificate, on a SHA-256 given in hexadecimal.
func NewRequest(imprint string) (Request, error) {
	sum, err := hex.DecodeString(imprint)
	if err != nil {
		return Request{}, err
	}
	// Some authorities take no nonce longer than 64 bits.
	nonce, err := rand.Int(rand.Reader, new(big.Int).Lsh(big.NewInt(1), 63))
	if err != nil {
		return Request{}, err
	}
	der, err := (&timestamp.Request{HashAlgorithm: crypto.SHA256, HashedMessage: sum, Certificates: true, Nonce: nonce}).Marshal()
	return Request{der, nonce.Text(16)}, err
}

// Token is what a trusted authority signed. Imprint and Nonce are in
// hexadecimal, and it is for the caller to compare them with its own.
type Token struct {
	Imprint   string
	Nonce     string
	At        time.Time
	Authority string
}

// timestampInfo is the start of a TSTInfo. The library reads one only from a token whose attributes are sorted.
type timestampInfo struct {
	Version int
	Policy  asn1.ObjectIdentifier
	Imprint struct {
		Algorithm pkix.AlgorithmIdentifier
		Sum       []byte
	}
	Serial   *big.Int
	Time     time.Time `asn1:"generalized"`
	Accuracy struct{}  `asn1:"optional"`
	Ordering bool      `asn1:"optional"`
	Nonce    *big.Int  `asn1:"optional"`
}

// parsing is held while the pkcs7 package reads, since it counts in a variable of its own.
var parsing sync.Mutex

// Check reads a reply, and holds its signer against the roots at the token's
// own time, so that the answer never depends on when it is asked.
func Check(reply []byte, roots Roots) (_ Token, err error) {
	parsing.Lock()
	defer parsing.Unlock()
	// The BER parser indexes past the end of some malformed input.
	defer func() {
		if recover() != nil {
			err = errNotReply
		}
	}()
	der, err := grantedToken(reply)
	if err != nil {
		return Token{}, err
	}
	signed, err := pkcs7.Parse(der)
	if err != nil {
		return Token{}, fmt.Errorf("memaudit cannot read the token or a certificate in it, so it is neither proved nor disproved (%w); "+
			"openssl ts -verify may read it", err)
	}
	signer := signed.GetOnlySigner()
	if signer == nil {
		return Token{}, errors.New("the token carries no certificate of a single signer")
	}
	if err := verifySignature(signed, signer); err != nil {
		return Token{}, fmt.Errorf("the token's signature is not valid, or is of a kind that memaudit cannot check (%w)", err)
	}
	var contentType asn1.ObjectIdentifier
	var info timestampInfo
	_, err = asn1.Unmarshal(signed.Content, &info)
	if err != nil || signed.UnmarshalSignedAttribute(pkcs7.OIDAttributeContentType, &contentType) != nil ||
		!contentType.Equal(oidTimestampInfo) {
		return Token{}, errors.New("what was signed is not a timestamp")
	}
	if !info.Imprint.Algorithm.Algorithm.Equal(pkcs7.OIDDigestAlgorithmSHA256) || len(info.Imprint.Sum) != crypto.SHA256.Size() {
		return Token{}, errors.New("the token's imprint is not a SHA-256")
	}
	if err := checkSigner(signer, signed.Certificates, roots, info.Time); err != nil {
		return Token{}, err
	}
	token := Token{
		Imprint:   hex.EncodeToString(info.Imprint.Sum),
		At:        info.Time.UTC().Truncate(time.Microsecond),
		Authority: signer.Subject.String(),
	}
	if info.Nonce != nil {
		token.Nonce = info.Nonce.Text(16)
	}
	return token, nil
}

func grantedToken(reply []byte) ([]byte, error) {
	var response struct {
		Status struct {
			Code    int
			Text    []string       `asn1:"optional"`
			Failure asn1.BitString `asn1:"optional"`
		}
		Token asn1.RawValue `asn1:"optional"`
	}
	if rest, err := asn1.Unmarshal(reply, &response); err != nil || len(rest) > 0 {
		return nil, errNotReply
	}
	if status := timestamp.Status(response.Status.Code); status != timestamp.Granted && status != timestamp.GrantedWithMods {
		return nil, fmt.Errorf("its status is that %s %q", status, response.Status.Text)
	}
	return response.Token.FullBytes, nil
}

func checkSigner(signer *x509.Certificate, carried []*x509.Certificate, roots Roots, at time.Time) error {
	usage := []x509.ExtKeyUsage{x509.ExtKeyUsageTimeStamping}
	critical := slices.ContainsFunc(signer.Extensions, func(e pkix.Extension) bool { return e.Critical && e.Id.Equal(oidExtendedKeyUsage) })
	if !critical || !slices.Equal(signer.ExtKeyUsage, usage) || len(signer.UnknownExtKeyUsage) > 0 {
		return errors.New("the signer's certificate lacks timestamping as its one, critical key usage")
	}
	// x509 would read a zero time as now.
	if at.IsZero() {
		return errors.New("the token has no time")
	}
	if _, err := signer.Verify(x509.VerifyOptions{
		Roots: poolOf(roots), Intermediates: poolOf(carried), CurrentTime: at, KeyUsages: usage,
	}); err != nil {
		return fmt.Errorf("the signer has no chain to the trusted roots at the token's time (%w)", err)
	}
	return nil
}

var digests = map[string]crypto.Hash{
	pkcs7.OIDDigestAlgorithmSHA256.String(): crypto.SHA256,
	pkcs7.OIDDigestAlgorithmSHA384.String(): crypto.SHA384,
	pkcs7.OIDDigestAlgorithmSHA512.String(): crypto.SHA512,
}

// verifySignature checks a token of one signer. The library sorts the signed attributes first, as
// DER demands, but some authorities sign them in the order that they write them, which openssl accepts.
func verifySignature(signed *pkcs7.PKCS7, certificate *x509.Certificate) error {
	sorted := signed.Verify()
	if sorted == nil || !attributesHold(signed, certificate) {
		return sorted
	}
	signer := signed.Signers[0]
	written, err := asn1.Marshal(signer.AuthenticatedAttributes)
	if err != nil {
		return err
	}
	written[0] |= asn1.TagSet // They are signed as a SET, and were encoded as a SEQUENCE to keep their order.
	// For a signer without attributes, the library checks the signature over the content itself.
	signer.AuthenticatedAttributes = nil
	bare := pkcs7.PKCS7{Content: written, Certificates: signed.Certificates}
	bare.Signers = append(bare.Signers, signer)
	return bare.Verify()
}

// attributesHold makes the library's checks of the attributes: that they name this content, and a time within the certificate's life.
func attributesHold(signed *pkcs7.PKCS7, certificate *x509.Certificate) bool {
	var stated []byte
	digest, known := digests[signed.Signers[0].DigestAlgorithm.Algorithm.String()]
	if !known || signed.UnmarshalSignedAttribute(pkcs7.OIDAttributeMessageDigest, &stated) != nil {
		return false
	}
	var at time.Time
	dated := signed.UnmarshalSignedAttribute(pkcs7.OIDAttributeSigningTime, &at) == nil
	if dated && (at.Before(certificate.NotBefore) || at.After(certificate.NotAfter)) {
		return false
	}
	hash := digest.New()
	hash.Write(signed.Content)
	return bytes.Equal(hash.Sum(nil), stated)
}
