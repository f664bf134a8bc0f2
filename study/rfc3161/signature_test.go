package rfc3161

import (
	"bytes"
	"encoding/asn1"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/digitorus/pkcs7"

	"memaudit/study/rfc3161/tsatest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTokensThatBendDER(t *testing.T) {
	authority, imprint := tsatest.New(t), strings.Repeat("ab", 32)
	request, roots := must(NewRequest(imprint)), must(ReadRoots(authority.Roots))
	reply := authority.Reply(authority.Write("request.tsq", request.DER))
	replace := func(in, old, with []byte) []byte {
		if !bytes.Contains(in, old) {
			t.Fatalf("the reply lacks %q", old)
		}
		return bytes.Replace(in, old, with, 1)
	}
	inside := func(der []byte) []byte {
		var value asn1.RawValue
		must(asn1.Unmarshal(der, &value))
		return value.Bytes
	}
	signer := must(pkcs7.Parse(must(grantedToken(reply)))).Signers[0]
	sorted := inside(must(asn1.Marshal(signer.AuthenticatedAttributes)))
	slices.Reverse(signer.AuthenticatedAttributes)
	reversed := inside(must(asn1.Marshal(signer.AuthenticatedAttributes)))
	signedAs := func(attributes []byte) []byte {
		set := must(asn1.Marshal(asn1.RawValue{Tag: asn1.TagSet, IsCompound: true, Bytes: attributes}))
		signature := authority.OpenSSL("dgst -sha256 -sign signer.key", authority.Write("attributes.der", set))
		return replace(replace(reply, sorted, attributes), signer.EncryptedDigest, signature)
	}
	unsorted := signedAs(reversed)
	if token, err := Check(unsorted, roots); err != nil || token.Imprint != imprint || token.Nonce != request.Nonce {
		t.Errorf("unsorted attributes: got %+v, %v", token, err)
	}
	signingTime := signer.AuthenticatedAttributes[slices.IndexFunc([]int{0, 1, 2, 3}, func(i int) bool {
		return signer.AuthenticatedAttributes[i].Type.Equal(pkcs7.OIDAttributeSigningTime)
	})].Value.Bytes
	longAgo := must(asn1.Marshal(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)))
	for name, c := range map[string]struct {
		reply []byte
		want  string
	}{
		"another imprint":        {replace(unsorted, []byte("\xab\xab\xab\xab"), []byte("\xab\xab\xab\xac")), "signature is not valid"},
		"another signature":      {append(slices.Clone(unsorted[:len(unsorted)-1]), ^unsorted[len(unsorted)-1]), "signature is not valid"},
		"before its certificate": {signedAs(replace(reversed, signingTime, longAgo)), "outside of certificate validity"},
		"an underscore": {
			replace(reply, []byte("\x0c\x13Throwaway-authority"), []byte("\x13\x13Throwaway_authority")), "cannot read",
		},
	} {
		if _, err := Check(c.reply, roots); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRealTokens(t *testing.T) {
	data := os.Getenv("MEMAUDIT_TESTDATA")
	if data == "" {
		t.Skip("MEMAUDIT_TESTDATA is not set")
	}
	roots := must(ReadRoots(filepath.Join(data, "timestamps", "roots.pem")))
	check := func(name string) (Token, error) {
		return Check(must(ReadFile(filepath.Join(data, "timestamps", name))), roots)
	}
	for name, want := range map[string]string{
		"digicert-2018.tsr": "2018-05-09 18:48:18 ", "digicert-2025-07.tsr": "2025-07-29 23:13:49 16da33ef5e896be0",
	} {
		if token, err := check(name); err != nil || token.At.Format(time.DateTime)+" "+token.Nonce != want {
			t.Errorf("%s: got %+v, %v", name, token, err)
		}
	}
	if _, err := check("digicert-2025-04.tsr"); err == nil || !strings.Contains(err.Error(), "neither proved nor disproved (x509: ") {
		t.Errorf("a certificate with an underscore in a PrintableString: got %v", err)
	}
}
