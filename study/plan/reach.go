package plan

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"memaudit/study/endpoint"
	"memaudit/study/text/words"
)

// Reach is one thing beyond its study that a plan would run, contact or read.
type Reach struct {
	Kind  ReachKind
	Value string
	place string
}

// ReachKind says what a Reach does, as a warning words it.
type ReachKind string

// The kinds of reach.
const (
	RunsProgram  ReachKind = "runs"
	Contacts     ReachKind = "contacts"
	ReadsKey     ReachKind = "reads a key from"
	ReadsOutside ReachKind = "reads"
)

// Among goes by what is reached, so that renaming a product does not make its program the user's own.
func (r Reach) Among(others []Reach) bool {
	return slices.ContainsFunc(others, func(other Reach) bool { return other.Kind == r.Kind && other.Value == r.Value })
}

// placedEndpoint is an endpoint, and how a message names it.
type placedEndpoint struct {
	place string
	role  endpoint.Role
	*endpoint.Endpoint
}

func (p *Plan) endpoints() []placedEndpoint {
	all := []placedEndpoint{{"grader", endpoint.Grader, p.Grader}, {"reader", endpoint.Reader, p.Reader}}
	for _, product := range p.Products {
		all = append(all, placedEndpoint{"product " + product.ID + ", driver", endpoint.Product, product.Driver},
			placedEndpoint{"product " + product.ID + ", layer", endpoint.Layer, product.Layer})
	}
	if p.Forecasting != nil {
		for _, system := range p.Forecasting.Systems {
			all = append(all, placedEndpoint{"system " + system.ID + ", driver", endpoint.Forecaster, system.Driver},
				placedEndpoint{"system " + system.ID + ", layer", endpoint.Layer, system.Layer})
		}
	}
	return slices.DeleteFunc(all, func(e placedEndpoint) bool { return e.Endpoint == nil })
}

// Reaches lists the plan's programs, addresses and key names, and its sources outside the study's folder.
func (p *Plan) Reaches() (all []Reach) {
	add := func(place string, kind ReachKind, values ...string) {
		for _, value := range values {
			if reach := (Reach{kind, value, place}); value != "" && !slices.Contains(all, reach) {
				all = append(all, reach)
			}
		}
	}
	for _, e := range p.endpoints() {
		if len(e.Command) > 0 {
			add(e.place, RunsProgram, e.String())
		}
		add(e.place, Contacts, e.Addresses()...)
		add(e.place, ReadsKey, e.KeyVariables()...)
	}
	if p.Forecasting == nil {
		return all
	}
	if w := p.Forecasting.Witness; w != nil {
		add("witness", Contacts, w.URL)
	}
	for _, source := range p.Forecasting.Sources {
		if source.leavesFolder() {
			add("source "+source.Name(), ReadsOutside, source.Path)
		}
	}
	return all
}

// Inherited reports whether the plan has just been taken from another study or a bundle. No copy of it is.
func (p *Plan) Inherited() bool { return p.inherited }

// CheckInheriting is Check, with a warning for each program, address and key name that is still an inherited one.
func (p *Plan) CheckInheriting(inherited []Reach) Findings {
	f := p.Check()
	if len(f.Errors) > 0 {
		return f // What is at fault may hold a password or a key, which no message repeats.
	}
	for _, reach := range p.Reaches() {
		// Check has warned of a source outside, whoever wrote it.
		if reach.Kind != ReadsOutside && reach.Among(inherited) {
			f.warn("%s: it %s %s, which came with another study's plan", reach.place, reach.Kind, reach.Value)
		}
	}
	return f
}

// Disarm clears every program, address and key name, and says which keys it cleared where.
func (p *Plan) Disarm() (cleared []string) {
	for _, e := range p.endpoints() {
		if keys := e.Disarm(); len(keys) > 0 {
			cleared = append(cleared, fmt.Sprintf("%s: %s", e.place, words.List(keys)))
		}
	}
	if f := p.Forecasting; f != nil && f.Witness != nil && f.Witness.URL != "" {
		f.Witness.URL = ""
		cleared = append(cleared, "witness: url")
	}
	return cleared
}

func (s Source) leavesFolder() bool { return !filepath.IsLocal(s.Path) }

// absolutePath finds one of any system, also as a flag's value or within a shell's script.
var absolutePath = regexp.MustCompile(`^/[^/]|(^|[\s="'])(/[^/\s]+/|[A-Za-z]:[\\/][^/]|\\\\\w)`)

// checkPaths quotes no path, since its warnings are published too.
func (p *Plan) checkPaths(f *Findings) {
	const published = "an absolute path, which is published with the plan, and may hold a login name"
	for _, e := range p.endpoints() {
		if slices.ContainsFunc(e.Command, absolutePath.MatchString) {
			f.warn("%s: its command has %s", e.place, published)
		}
	}
	if fc := p.Forecasting; fc != nil && fc.Witness != nil && absolutePath.MatchString(fc.Witness.Roots) {
		f.warn("witness: roots is %s", published)
	}
}
