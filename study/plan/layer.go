package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"memaudit/study/endpoint"
	"memaudit/study/endpoint/layer"
	"memaudit/study/plan/yaml"
	"memaudit/study/refuse"
)

// How much of a search's results is passed on, unless the plan says.
const (
	DefaultRecallItems = 5
	DefaultRecallBytes = 1000
)

// Budget is the same for every memory layer of the plan.
func (r Rules) Budget() layer.Budget { return layer.Budget{Items: r.RecallItems, Bytes: r.RecallBytes} }

// Sender is what takes the product's messages: its driver or its layer. It is nil for a product that is asked by hand.
func (p *Product) Sender() *endpoint.Endpoint { return cmp.Or(p.Driver, p.Layer) }

// AuditsLayer reports whether any product is a memory layer.
func (p *Plan) AuditsLayer() bool { return p.firstLayer() >= 0 }

func (p *Plan) firstLayer() int {
	return slices.IndexFunc(p.Products, func(product Product) bool { return product.Layer != nil })
}

// Retrieves reports whether a product's responses are what its layer retrieved, with no reader to answer from them.
func (p *Plan) Retrieves(id string) bool {
	return p.Reader == nil && slices.ContainsFunc(p.Products, func(product Product) bool { return product.ID == id && product.Layer != nil })
}

func (p *Plan) fillLayerDefaults() {
	endpoint.Reader.FillDefaults(p.Reader)
	if slices.ContainsFunc(p.endpoints(), func(e placedEndpoint) bool { return e.role == endpoint.Layer }) {
		p.Rules.RecallItems = cmp.Or(p.Rules.RecallItems, DefaultRecallItems)
		p.Rules.RecallBytes = cmp.Or(p.Rules.RecallBytes, DefaultRecallBytes)
	}
}

// readerFault says why the reader and the layers do not go together, if they do not, and gives the path to the key at fault.
func (p *Plan) readerFault() (fault string, path []string) {
	switch at := p.firstLayer(); {
	case p.Reader != nil && at < 0:
		return "reader: it answers from what a memory layer finds, and no product has a layer; give one a layer, or leave the reader out",
			[]string{"reader"}
	case p.NeedsReader():
		return fmt.Sprintf("product %s, layer: reviewers mark answers, and the plan has no reader to give any; "+
			"add a reader, or make it a screening, with a grader and no reviewers", p.Products[at].ID), []string{"products", strconv.Itoa(at), "layer"}
	}
	return "", nil
}

// refuseReader is readerFault for a file, where the line is known.
func (p *Plan) refuseReader(name string, data []byte) error {
	fault, path := p.readerFault()
	if fault == "" {
		return nil
	}
	return refuse.Because("%s, line %d: %s", name, yaml.LineOf(data, path...), fault).Of(refuse.BadInput).Hint("mend the plan, then check it again")
}

func (p *Plan) checkLayers(f *Findings) {
	if fault, _ := p.readerFault(); fault != "" {
		f.fail("%s", fault)
	}
	if p.Reader != nil {
		f.checkEndpoint("reader", endpoint.Reader, p.Reader)
	}
	if p.Rules.Budget() != (layer.Budget{}) {
		checkLimit(f, recallItemsLimit, "rules: recall_items", strconv.Itoa(cmp.Or(p.Rules.RecallItems, DefaultRecallItems)))
		checkLimit(f, recallBytesLimit, "rules: recall_bytes", strconv.Itoa(cmp.Or(p.Rules.RecallBytes, DefaultRecallBytes)))
	}
	for _, product := range p.Products {
		if product.Layer == nil {
			continue
		}
		f.checkEndpoint("product "+product.ID+", layer", endpoint.Layer, product.Layer)
		if product.Driver != nil {
			f.fail("product %s: it has both a driver and a layer; keep the driver for a chat product, or the layer for a store", product.ID)
		}
		if slices.ContainsFunc(product.Channels, func(c Channel) bool { return c != Text }) {
			f.fail("product %s: a layer is told only text; write channels: [text]", product.ID)
		}
	}
}

func (s System) checkLayer(f *Findings) {
	if s.Layer == nil {
		return
	}
	place := "system " + s.ID + ", layer"
	f.checkEndpoint(place, endpoint.Layer, s.Layer)
	warnIfOffMachine(f, place, s.Layer.URL)
	if s.Memory == Off {
		f.fail("%s: with memory off it would never be searched; set memory: on, and `arms: {memory: true}` for the arm without it", place)
	}
	if s.Keep == "" {
		f.warn("%s: with no keep, the forecaster is sent all that the layer is told, with memory or without, "+
			"so what the memory knows is not tested; give the system a short one, such as `keep: 1d`", place)
	}
}

func (s System) sharesLayer(product Product) bool {
	return s.Layer != nil && reflect.DeepEqual(s.Layer, product.Layer)
}

// linkLayers names the audited product of each system that has the same layer, so that the two results are shown side by side.
func (p *Plan) linkLayers() {
	for i := range p.Forecasting.Systems {
		system := &p.Forecasting.Systems[i]
		for _, product := range p.Products {
			if system.Product == "" && system.sharesLayer(product) {
				system.Product = product.ID
			}
		}
	}
}
