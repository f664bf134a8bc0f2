package plan

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gowebpki/jcs"

	"memaudit/fixtures/batteries"
	"memaudit/study/endpoint"
	"memaudit/study/input"
	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

const builtinPrefix = "builtin:"

//go:embed template.yaml
var template string

// Template is a commented plan to start from.
func Template() string {
	return strings.NewReplacer("BUILTINS", words.List(Builtins()), "FIRST", Builtins()[0]).Replace(template)
}

// Builtins names the built-in batteries.
func Builtins() []string { return batteries.Names() }

// UseBuiltin stands for a built-in battery in a plan, until Complete generates it.
func UseBuiltin(name string) Battery { return Battery{source: builtinPrefix + name} }

// UseFile stands for a battery file in a plan, until Complete reads it.
func UseFile(path string) Battery { return Battery{source: path} }

// UnmarshalYAML reads a battery's content, or where to get it.
func (b *Battery) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.Scalar {
		*b = Battery{source: strings.TrimSpace(node.Value)}
		return nil
	}
	type content Battery
	return node.Decode((*content)(b))
}

// MarshalYAML writes an untouched built-in battery by its name.
func (b Battery) MarshalYAML() (any, error) {
	if b.Builtin {
		return builtinPrefix + b.ID, nil
	}
	type content Battery
	return content(b), nil
}

// Load reads a plan file and its batteries. earlier, if not nil, is the plan
// that this one replaces: it lends its seed and its generated batteries.
func Load(path string, e input.Encoding, earlier *Plan) (*Plan, error) {
	data, err := input.ReadBytes(path, "a plan", yaml.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return parse(path, data, filepath.Dir(path), e, earlier)
}

// Parse is Load for UTF-8 in memory; battery paths are relative to folder.
func Parse(name string, data []byte, folder string, earlier *Plan) (*Plan, error) {
	return parse(name, data, folder, "", earlier)
}

func parse(name string, data []byte, folder string, e input.Encoding, earlier *Plan) (*Plan, error) {
	data, err := input.Decode(name, data, e)
	if err != nil {
		return nil, err
	}
	if err := yaml.CheckEntries(name, data); err != nil {
		return nil, err
	}
	p := parseStored(data)
	if p == nil {
		p = new(Plan)
		if err := yaml.Decode(name, data, fileRules, p); err != nil {
			return nil, err
		}
		if err := p.refuseReader(name, data); err != nil {
			return nil, err
		}
	} else {
		// A study's own plan, shown as JSON and loaded back, is in the stored form too, but is indented.
		p.inherited = earlier == nil || !bytes.ContainsRune(bytes.TrimSpace(data), '\n')
	}
	p.encoding = e
	if err := p.refuseSurplus(name); err != nil {
		return nil, err
	}
	return p, p.Complete(folder, earlier)
}

// Complete fills in defaults, reads battery files and generates the built-in
// batteries and the personas that are missing, drawing a seed if there is none.
func (p *Plan) Complete(folder string, earlier *Plan) error {
	var counts Findings
	p.checkCounts(&counts)
	if err := counts.Refusal(); err != nil {
		return err
	}
	p.Batteries = slices.DeleteFunc(slices.Clone(p.Batteries), p.surplus)
	p.fillPersonas(earlier)
	if p.Forecasting != nil {
		if err := p.Forecasting.resolveTaskTypes(earlier); err != nil {
			return err
		}
	}
	var builtins []int
	for i, battery := range p.Batteries {
		if strings.HasPrefix(battery.source, builtinPrefix) {
			builtins = append(builtins, i)
		} else if path := filepath.FromSlash(battery.source); path != "" {
			if !filepath.IsAbs(path) {
				path = filepath.Join(folder, path)
			}
			loaded, err := p.loadBattery(path)
			if err != nil {
				return err
			}
			loaded.Drawn = false // It is the user's own, wherever it was copied from.
			p.Batteries[i] = loaded
		}
	}
	err := p.generate(builtins, earlier)
	p.fillDefaults()
	if p.Forecasting != nil {
		p.linkLayers()
		p.Forecasting.makeArms()
	}
	return err
}

func (p *Plan) loadBattery(path string) (Battery, error) {
	data, err := input.ReadBytes(path, "a battery", yaml.MaxFileSize)
	if err != nil {
		return Battery{}, err
	}
	data, err = input.Decode(path, data, p.encoding)
	if err != nil {
		return Battery{}, err
	}
	return parseBattery(path, data)
}

func parseBattery(name string, data []byte) (Battery, error) {
	type content Battery // A battery file cannot point at another.
	var battery content
	err := yaml.Decode(name, data, fileRules, &battery)
	return Battery(battery), err
}

func (p *Plan) generate(builtins []int, earlier *Plan) error {
	if len(builtins) == 0 && p.Personas == 0 {
		return nil
	}
	if p.Seed == 0 && earlier != nil {
		p.Seed = earlier.Seed
	}
	sources := slices.Clone(p.Batteries)
	// A drawn name may be a product's too, and would be masked from reviewers.
	const mostDraws = 20
	for draw, free := 1, p.Seed == 0; ; draw++ {
		if free {
			p.Seed = 1 + rand.Uint32N(999_999_999)
		}
		p.Batteries = slices.Clone(sources)
		for _, i := range builtins {
			battery, err := builtin(strings.TrimPrefix(sources[i].source, builtinPrefix), p.Seed, earlier)
			if err != nil {
				return err
			}
			p.Batteries[i] = battery
		}
		all, err := p.withPersonas(earlier)
		if err != nil {
			return err
		}
		p.Batteries = all
		clashes := func(b Battery) bool { return (b.Builtin || b.Drawn) && len(p.maskedKeys(&b)) > 0 }
		if !free || draw == mostDraws || !slices.ContainsFunc(all, clashes) {
			return nil
		}
	}
}

func builtin(name string, seed uint32, earlier *Plan) (Battery, error) {
	// The study's own copy stands, even if a later release words the battery differently.
	if earlier != nil && earlier.Seed == seed {
		if at := slices.IndexFunc(earlier.Batteries, func(b Battery) bool { return b.Builtin && b.ID == name }); at >= 0 {
			return earlier.Batteries[at], nil
		}
	}
	if !slices.Contains(Builtins(), name) {
		return Battery{}, refuse.Because("there is no built-in battery %q", name).
			Of(refuse.Missing).Hint("choose from %s", words.List(Builtins()))
	}
	data, err := batteries.Generate(name, uint64(seed))
	if err != nil {
		return Battery{}, err
	}
	battery, err := parseBattery(builtinPrefix+name, data)
	battery.Builtin = true
	return battery, err
}

func (p *Plan) fillDefaults() {
	endpoint.Grader.FillDefaults(p.Grader)
	p.fillLayerDefaults()
	p.Protocol = cmp.Or(p.Protocol, Protocol)
	p.Timezone = cmp.Or(p.Timezone, "UTC")
	p.Rules.WindowHours = cmp.Or(p.Rules.WindowHours, new(DefaultWindowHours))
	p.Rules.Late = cmp.Or(p.Rules.Late, ExcludeLate)
	p.Rules.Material = cmp.Or(p.Rules.Material, AnyDifference)
	if p.Forecasting != nil {
		p.Forecasting.fillDefaults()
	}
	p.Adjudicator = strings.TrimSpace(p.Adjudicator)
	for i := range p.Reviewers {
		p.Reviewers[i] = strings.TrimSpace(p.Reviewers[i])
	}
	for i := range p.Products {
		product := &p.Products[i]
		product.Name = cmp.Or(product.Name, product.ID)
		if len(product.Channels) == 0 {
			product.Channels = []Channel{Text}
		}
		for j, channel := range product.Channels {
			product.Channels[j] = channel.tidy()
		}
	}
	for _, battery := range p.Batteries {
		for i := range battery.Probes {
			battery.Probes[i].Channel = cmp.Or(battery.Probes[i].Channel.tidy(), Text)
		}
	}
}

// tidy keeps "Voice" from silently making every voice probe NA.
func (c Channel) tidy() Channel { return Channel(strings.ToLower(strings.TrimSpace(string(c)))) }

// YAML writes the plan as a file that Load reads back. Built-in batteries go by
// name and untouched personas by their number, unless spelledOut asks for their content, to edit it.
func (p *Plan) YAML(spelledOut bool) ([]byte, error) {
	written := *p
	written.Batteries = slices.Clone(p.Batteries)
	if !spelledOut {
		written.Batteries = slices.DeleteFunc(written.Batteries, p.asDrawn)
	}
	if p.Forecasting != nil {
		written.Forecasting = new(*p.Forecasting)
		written.Forecasting.Systems = p.Forecasting.Declared()
	}
	for i := range written.Batteries {
		written.Batteries[i].Builtin = written.Batteries[i].Builtin && !spelledOut
	}
	return yaml.Encode(written)
}

// YAML writes the battery as a file of its own.
func (b *Battery) YAML() ([]byte, error) {
	spelledOut := *b
	spelledOut.Builtin = false
	return yaml.Encode(spelledOut)
}

// BuiltinSummary says whose life a built-in battery tells.
func BuiltinSummary(name string) (string, error) {
	battery, err := builtin(name, 1, nil)
	return battery.Persona.Summary, err
}

// parseStored reads a bundle's plan.json, even reformatted or edited. It gives nil for
// any other text, which is then read as YAML, with its messages by line.
func parseStored(data []byte) *Plan {
	p := new(Plan)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode(p) != nil {
		return nil
	}
	given, err := jcs.Transform(data) // It refuses a key that is given twice.
	if err != nil {
		return nil
	}
	canonical, err := p.Canonical()
	if err != nil || !bytes.Equal(given, canonical) && !p.hasStoredKeys() {
		return nil
	}
	return p
}

// hasStoredKeys reports whether the plan holds what only the program writes.
func (p *Plan) hasStoredKeys() bool {
	if slices.ContainsFunc(p.Batteries, func(b Battery) bool { return b.Builtin }) {
		return true
	}
	f := p.Forecasting
	return f != nil && (len(f.Declared()) < len(f.Systems) || slices.ContainsFunc(f.TaskTypes, func(t TaskType) bool { return t.Builtin }))
}
