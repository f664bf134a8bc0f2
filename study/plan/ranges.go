package plan

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"memaudit/study/plan/yaml"
)

// A limit is applied to a file's text, where the line is known, and again by Check.
var (
	personasLimit = wholeNumber(1, MaxPersonas)
	fillerLimit   = wholeNumber(0, MaxFiller)
	controlLimit  = yaml.Limit{
		Allows:  func(value string) bool { return value == "" || Control(value) == Floor || Control(value) == Ceiling },
		Allowed: fmt.Sprintf("%s or %s", Floor, Ceiling),
	}
	accountSDLimit = yaml.Limit{
		Allows: func(value string) bool {
			sd, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return err == nil && sd >= DefaultAccountSD && sd <= MaxAccountSD
		},
		Allowed: fmt.Sprintf("a number from %v to %v", DefaultAccountSD, MaxAccountSD),
	}
)

var fileRules = yaml.Rules{
	Shorthands: []reflect.Type{reflect.TypeFor[Battery](), reflect.TypeFor[TaskType](), reflect.TypeFor[Withholding]()},
	Limits: map[reflect.Type]map[string]*yaml.Limit{
		reflect.TypeFor[Plan]():    {"personas": &personasLimit, "filler": &fillerLimit},
		reflect.TypeFor[Product](): {"control": &controlLimit},
		reflect.TypeFor[Rules]():   {"account_sd": &accountSDLimit},
	},
}

func wholeNumber(least, most int) yaml.Limit {
	return yaml.Limit{
		Allows: func(value string) bool {
			n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(value), ".0"))
			return err == nil && n >= least && n <= most
		},
		Allowed: fmt.Sprintf("a whole number from %d to %d", least, most),
	}
}

func checkLimit(f *Findings, l yaml.Limit, key, value string) {
	if !l.Allows(value) {
		f.fail("%s", l.Complaint(key, value))
	}
}

func (p *Plan) checkCounts(f *Findings) {
	if p.Personas != 0 {
		checkLimit(f, personasLimit, "personas", strconv.Itoa(p.Personas))
	}
	checkLimit(f, fillerLimit, "filler", strconv.Itoa(p.Filler))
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
