package sources

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// reply is what a calendar's owner has said to an invitation.
type reply int8

const (
	// noGuests is for an event that lists nobody.
	noGuests reply = iota
	notDeclined
	declined
	// perhapsDeclined is for a decline by someone who may be the owner.
	perhapsDeclined
)

var mailAddress = regexp.MustCompile(`[\pL\d._%+'-]+@[\pL\d.-]+`)

// guestBook works out whose calendar it is. Only Google and Outlook say so.
type guestBook struct {
	owners []string
	file   string
	// meetings counts the events that list each address.
	meetings  map[string]int
	decliners map[*event][]string
}

func newGuestBook(v *vcalendar) *guestBook {
	file := strings.ToLower(path.Base(v.file.name))
	return &guestBook{
		owners: mailAddress.FindAllString(strings.ToLower(v.head.text("X-OWNER")+" "+v.head.text("X-WR-CALNAME")), -1),
		file:   strings.TrimSuffix(file, path.Ext(file)), meetings: map[string]int{}, decliners: map[*event][]string{},
	}
}

func (g *guestBook) note(e *event, c component) {
	listed := map[string]bool{}
	for _, p := range slices.Concat(c.properties["ATTENDEE"], c.properties["ORGANIZER"]) {
		address := p.parameter("EMAIL")
		if address == "" || strings.Contains(p.value, "@") {
			address = p.value
		}
		address = strings.TrimPrefix(strings.ToLower(address), "mailto:")
		if !listed[address] {
			listed[address] = true
			g.meetings[address]++
		}
		if p.name == "ATTENDEE" {
			e.reply = notDeclined
		}
		// An open quotation mark in a name must not hide a reply.
		if strings.Contains(strings.ToUpper(strings.ReplaceAll(p.parameters, `"`, "")), ";PARTSTAT=DECLINED") {
			g.decliners[e] = append(g.decliners[e], address)
		}
	}
}

// settle marks the events that the owner has declined. An owner who is not named is in at least as many meetings as anyone else.
func (g *guestBook) settle() {
	most := 0
	for address, count := range g.meetings {
		most = max(most, count)
		if strings.Contains(address, "@") && (g.file == address || strings.HasSuffix(g.file, "_"+address)) {
			g.owners = append(g.owners, address)
		}
	}
	for e, addresses := range g.decliners {
		for _, address := range addresses {
			switch {
			case slices.Contains(g.owners, address):
				e.reply = declined
			case len(g.owners) == 0 && g.meetings[address] == most:
				e.reply = perhapsDeclined
			}
		}
	}
}
