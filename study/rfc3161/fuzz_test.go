package rfc3161_test

import (
	"strings"
	"testing"

	"memaudit/study/rfc3161"
	"memaudit/study/rfc3161/tsatest"
	"memaudit/study/studytest"
)

// FuzzCheck changes a real reply: what is still accepted must say what was signed.
// Each worker has its own authority, so the input is an edit and not a whole reply.
func FuzzCheck(f *testing.F) {
	authority := tsatest.New(f)
	request, err := rfc3161.NewRequest(strings.Repeat("ab", 32))
	studytest.Check(f, err)
	reply := string(authority.Reply(authority.Write("request.tsq", request.DER)))
	roots, err := rfc3161.ReadRoots(authority.Roots)
	studytest.Check(f, err)
	signed, err := rfc3161.Check([]byte(reply), roots)
	studytest.Check(f, err)
	for at := 0; at < len(reply); at += 50 {
		f.Add(uint16(at), uint16(1), "\x80")
	}
	f.Add(uint16(0), uint16(len(reply)), "\x30\x05\x30\x03\x02\x01\x00")
	f.Fuzz(func(t *testing.T, at, cut uint16, put string) {
		from := int(at) % len(reply)
		token, err := rfc3161.Check([]byte(reply[:from]+put+reply[min(from+int(cut), len(reply)):]), roots)
		if err == nil && token != signed {
			t.Fatalf("accepted %+v, but %+v was signed", token, signed)
		}
	})
}
