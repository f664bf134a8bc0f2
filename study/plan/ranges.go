package plan

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A limit is what one key allows. It is applied to a file's text, where the line is known, and again by Check.
type limit struct {
	allows  func(value string) bool
	allowed string
}

var (
	personasLimit = wholeNumber(1, MaxPersonas)
	fillerLimit   = wholeNumber(0, MaxFiller)
	controlLimit  = limit{
		func(value string) bool { return value == "" || Control(value) == Floor || Control(value) == Ceiling },
		fmt.Sprintf("%s or %s", Floor, Ceiling),
	}
	accountSDLimit = limit{
		func(value string) bool {
			sd, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return err == nil && sd >= DefaultAccountSD && sd <= MaxAccountSD
		},
		fmt.Sprintf("a number from %v to %v", DefaultAccountSD, MaxAccountSD),
	}
)

// limits holds them by the mapping and key that they apply to.
var limits = map[reflect.Type]map[string]*limit{
	reflect.TypeFor[Plan]():    {"personas": &personasLimit, "filler": &fillerLimit},
	reflect.TypeFor[Product](): {"control": &controlLimit},
	reflect.TypeFor[Rules]():   {"account_sd": &accountSDLimit},
}

func wholeNumber(least, most int) limit {
	return limit{
		func(value string) bool {
			n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(value), ".0"))
			return err == nil && n >= least && n <= most
		},
		fmt.Sprintf("a whole number from %d to %d", least, most),
	}
}

func (l limit) complaint(key, value string) string {
	return fmt.Sprintf("%s must be %s, not %q", key, l.allowed, value)
}

func (l limit) check(f *Findings, key, value string) {
	if !l.allows(value) {
		f.fail("%s", l.complaint(key, value))
	}
}

func (p *Plan) checkCounts(f *Findings) {
	if p.Personas != 0 {
		personasLimit.check(f, "personas", strconv.Itoa(p.Personas))
	}
	fillerLimit.check(f, "filler", strconv.Itoa(p.Filler))
}

func (p *Plan) checkFiller(f *Findings) {
	if p.Filler == 0 {
		return
	}
	if p.Personas == 0 {
		f.fail("filler: it follows the facts of drawn personas, and the plan has none; add personas, or leave filler out")
	}
	for _, product := range p.Products {
		if product.Driver == nil {
			f.fail("filler: every product must get the same messages, and %s has no driver to send them; give it one, or leave filler out",
				product.ID)
		}
	}
}
