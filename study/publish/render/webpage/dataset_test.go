package webpage

import (
	"encoding/json"
	"testing"

	"memaudit/study/publish"
)

func TestLicenceIsAnAddressOrANamedWork(t *testing.T) {
	for licence, want := range map[string]string{
		"":                             `null`,
		"cc by 4.0":                    `"https://spdx.org/licenses/CC-BY-4.0.html"`,
		"https://example.org/terms":    `"https://example.org/terms"`,
		"CC-BY":                        `{"@type":"CreativeWork","name":"CC-BY"}`,
		"ftp://example.org":            `{"@type":"CreativeWork","name":"ftp://example.org"}`,
		"https://example.org/a or MIT": `{"@type":"CreativeWork","name":"https://example.org/a or MIT"}`,
	} {
		if got, err := json.Marshal(licenceOf(publish.Publication{Licence: licence})); err != nil || string(got) != want {
			t.Errorf("%q: got %s, %v", licence, got, err)
		}
	}
}
