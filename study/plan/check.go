package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Findings are the result of checking a plan. Errors block the lock; warnings
// must be accepted, and then stand among the report's limitations.
type Findings struct {
	Errors   []string `json:"errors"`
	Warnings []string `json:"warnings"`
}

func (f *Findings) fail(format string, args ...any) {
	f.Errors = append(f.Errors, fmt.Sprintf(format, args...))
}

func (f *Findings) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// Refusal is nil when no error blocks the plan.
func (f *Findings) Refusal() error {
	var problems refuse.Problems
	for _, message := range f.Errors {
		problems.Add("%s", message)
	}
	return problems.Refusal("the plan does not pass its checks", "mend the plan, then check it again")
}

// Check applies every rule that a plan must meet.
func (p *Plan) Check() Findings {
	f := Findings{Errors: []string{}, Warnings: []string{}}
	if strings.TrimSpace(p.Title) == "" {
		f.fail("title: the study has none; give it one")
	}
	if p.Protocol != Protocol {
		f.fail("protocol: %q is not implemented; write %q", p.Protocol, Protocol)
	}
	if _, ok := LoadZone(p.Timezone); !ok {
		f.fail("timezone: %q is an unknown time zone; use a name such as Europe/Berlin or UTC", p.Timezone)
	}
	p.checkRules(&f)
	p.checkCounts(&f)
	p.checkPaths(&f)
	p.checkLayers(&f)
	p.checkSample(&f)
	if p.Forecasting != nil {
		p.checkForecasting(&f)
	} else if !p.HasAudit() {
		f.fail("products: there is nothing to study; add a product, or a forecasting section")
	}
	if !p.HasAudit() {
		// A grader has nothing to do here, but is published all the same.
		if p.Grader != nil && p.Grader.HoldsPassword() {
			f.fail("grader: it has an address with a password in it; leave the grader out")
		}
		return f
	}
	p.checkPeople(&f)
	p.checkGrader(&f)
	p.checkProducts(&f)
	p.checkFiller(&f)
	p.checkOwnNames(&f)
	batteryIDs := idSet{}
	for i := range p.Batteries {
		battery := &p.Batteries[i]
		batteryIDs.add(&f, "batteries", battery.ID)
		battery.check(&f)
		p.checkLengths(&f, battery)
		for _, probe := range p.maskedKeys(battery) {
			f.warn("battery %s, probe %s: its key holds a product's name or alias, which reviewers see masked", battery.ID, probe)
		}
	}
	return f
}

// A day or window beyond ten years is a typing error, and would overflow a duration.
const longestDays = 3650

func (p *Plan) checkRules(f *Findings) {
	if hours := *p.Rules.WindowHours; hours < 1 || hours > 24*longestDays {
		f.fail("rules: window_hours is %d; give a positive number of hours, such as %d", hours, DefaultWindowHours)
	}
	checkLimit(f, accountSDLimit, "rules: account_sd", fmt.Sprint(p.Rules.Sigma()))
	if p.Rules.Late != ExcludeLate && p.Rules.Late != KeepLate {
		f.fail("rules: late is %q; write %s or %s", p.Rules.Late, ExcludeLate, KeepLate)
	}
	if p.Rules.Material != AnyDifference && p.Rules.Material != TwoPoints {
		f.fail("rules: material is %q; write %s or %s", p.Rules.Material, AnyDifference, TwoPoints)
	}
}

func (p *Plan) checkPeople(f *Findings) {
	if p.Screening() {
		return
	}
	if len(p.Reviewers) != 2 || slices.Contains(p.Reviewers, "") || strings.EqualFold(p.Reviewers[0], p.Reviewers[1]) {
		f.fail("reviewers: an audit needs exactly two distinct reviewers, and the plan has %s; "+
			"a screening has none, and names a grader", cmp.Or(words.List(p.Reviewers), "none"))
	}
	for _, reviewer := range p.Reviewers {
		if reviewer != "" && strings.EqualFold(reviewer, p.Adjudicator) {
			f.fail("adjudicator: %s is also a reviewer; name a third person, or none", reviewer)
		}
	}
}

func (p *Plan) checkProducts(f *Findings) {
	ids := idSet{}
	for _, product := range p.Products {
		ids.add(f, "products", product.ID)
		if !slices.Contains(product.Channels, Text) {
			f.warn("product %s: its channels lack text, so every text probe is NA", product.ID)
		}
		if product.Driver != nil {
			p.checkDriver(f, product)
		}
		product.checkChats(f)
		checkLimit(f, controlLimit, "product "+product.ID+": control", string(product.Control))
		if product.MaxMessageChars < 0 {
			f.fail("product %s: max_message_chars is negative; give the limit, or leave it out", product.ID)
		}
	}
}

func (p *Plan) checkLengths(f *Findings, battery *Battery) {
	for _, product := range p.Products {
		if product.MaxMessageChars <= 0 {
			continue
		}
		check := func(id, say string) {
			if length := utf8.RuneCountInString(say); length > product.MaxMessageChars {
				f.fail("battery %s, item %s: its %d characters are over the max_message_chars of %s (%d); shorten it",
					battery.ID, id, length, product.ID, product.MaxMessageChars)
			}
		}
		for _, fact := range battery.Facts {
			check(fact.ID, fact.Say)
		}
		for _, probe := range battery.Probes {
			if slices.Contains(product.Channels, probe.Channel) {
				check(probe.ID, probe.Say)
			}
		}
	}
}

// Ids end up in cell names, commands and file names.
var validID = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

type idSet map[string]bool

func (seen idSet) add(f *Findings, place, id string) {
	switch {
	case !validID.MatchString(id) || utf8.RuneCountInString(id) > 80:
		f.fail("%s: %q is no id; use up to 80 letters, digits, dots, hyphens and underscores", place, id)
	case seen[id]:
		f.fail("%s: duplicate id %q; give each its own", place, id)
	}
	seen[id] = true
}

// IDFrom makes an id out of a name.
func IDFrom(name string) string {
	id := []rune(strings.Join(words.Split(name), "-"))
	return string(id[:min(len(id), 40)])
}

// A limit is applied to a file's text, where the line is known, and again by Check.
var (
	personasLimit = wholeNumber(1, MaxPersonas)
	fillerLimit   = wholeNumber(0, MaxFiller)
	controlLimit  = yaml.Limit{
		Allows:  func(value string) bool { return value == "" || Control(value) == Floor || Control(value) == Ceiling },
		Allowed: fmt.Sprintf("%s or %s", Floor, Ceiling),
	}
	chatsLimit = yaml.Limit{
		Allows:  func(value string) bool { return value == "" || Chats(value) == Fresh || Chats(value) == Single },
		Allowed: fmt.Sprintf("%s or %s", Fresh, Single),
	}
	reviewSampleLimit = wholeNumber(1, 100_000)
	recallItemsLimit  = wholeNumber(1, 1000)
	recallBytesLimit  = wholeNumber(1, 500_000)
	accountSDLimit    = yaml.Limit{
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
		reflect.TypeFor[Product](): {"control": &controlLimit, "chats": &chatsLimit},
		reflect.TypeFor[Rules](): {
			"account_sd": &accountSDLimit, "recall_items": &recallItemsLimit, "recall_bytes": &recallBytesLimit, "review_sample": &reviewSampleLimit,
		},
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
		if product.Sender() == nil {
			f.fail("filler: every product must get the same messages, and %s has no driver to send them; give it one, or leave filler out",
				product.ID)
		}
	}
}
