package publish

import (
	"net/url"
	"strings"
)

// commonLicences are SPDX identifiers. A name without its version, such as CC-BY, could be several licences.
var commonLicences = strings.Fields(`CC0-1.0 CC-BY-4.0 CC-BY-SA-4.0 CC-BY-NC-4.0 CC-BY-ND-4.0 CC-BY-NC-SA-4.0 CC-BY-NC-ND-4.0
	ODbL-1.0 ODC-By-1.0 PDDL-1.0 MIT Apache-2.0`)

// LicenceAddress is the address that the publisher gave as the licence, or SPDX's page for a
// common licence named exactly. For any other wording it is empty.
func (p Publication) LicenceAddress() string {
	name := strings.Join(strings.Fields(p.Licence), "-")
	for _, id := range commonLicences {
		if strings.EqualFold(id, name) {
			return "https://spdx.org/licenses/" + id + ".html"
		}
	}
	address, err := url.Parse(name)
	if err != nil || name != strings.TrimSpace(p.Licence) || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return ""
	}
	return address.String()
}
