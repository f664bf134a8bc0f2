package rfc3161

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/asn1"
	"time"

	"github.com/digitorus/pkcs7"
)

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
