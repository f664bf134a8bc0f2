package plan

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"memaudit/study/endpoint"
	"memaudit/study/plan/yaml"
)

// CanChooseChats is false for a layer, and where the driver has no way to a new chat.
func (p *Product) CanChooseChats() bool {
	fresh := Product{Chats: Fresh, Driver: p.Driver}
	return p.Layer == nil && (p.Driver == nil || fresh.OpensChats())
}

// SetChats takes the answer to ChatsQuestion. One that the product has already changes no key, and so amends nothing.
func (p *Product) SetChats(fresh bool) {
	switch {
	case fresh == p.InNewChats():
	case fresh:
		p.Chats = Fresh
	default:
		p.Chats = Single
		if p.Driver != nil {
			p.Driver = new(*p.Driver) // The plan in force may share it.
			p.Driver.NewChat = nil
		}
	}
}

// SetDriver gives a product a driver, or none, in place of any layer. Its chats follow what the driver can do.
func (p *Plan) SetDriver(index int, driver *endpoint.Endpoint) {
	product := &p.Products[index]
	wasFresh := product.InNewChats()
	product.Driver, product.Layer = driver, nil
	switch {
	case product.impliesFresh():
		if product.Chats == Single {
			product.Chats = Fresh
		}
	case wasFresh && product.CanChooseChats():
		product.Chats = Fresh
	case wasFresh:
		product.Chats = Single
	}
	p.tidyAfterLayers()
}

// SetLayer makes a product a memory layer, which has no driver and no chats, and is told only text.
func (p *Plan) SetLayer(index int, layer *endpoint.Endpoint) {
	product := &p.Products[index]
	product.Layer, product.Driver, product.Chats, product.Channels = layer, nil, "", []Channel{Text}
}

// RemoveProduct takes the reader out with the last layer.
func (p *Plan) RemoveProduct(index int) {
	p.Products = slices.Delete(p.Products, index, index+1)
	p.tidyAfterLayers()
}

func (p *Plan) tidyAfterLayers() {
	if !p.AuditsLayer() {
		p.Reader = nil
	}
	if !slices.ContainsFunc(p.endpoints(), func(e placedEndpoint) bool { return e.role == endpoint.Layer }) {
		p.Rules.RecallItems, p.Rules.RecallBytes = 0, 0
	}
}

// NeedsReader reports whether a layer's results would reach reviewers with no reader to answer from them.
func (p *Plan) NeedsReader() bool { return p.AuditsLayer() && p.Reader == nil && !p.Screening() }

// ParseRecallItems reads a typed recall_items.
func ParseRecallItems(typed string) (int, error) { return parseWithin(recallItemsLimit, typed) }

// ParseRecallBytes reads a typed recall_bytes.
func ParseRecallBytes(typed string) (int, error) { return parseWithin(recallBytesLimit, typed) }

func parseWithin(limit yaml.Limit, typed string) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(typed))
	if err != nil || !limit.Allows(typed) {
		return 0, errors.New("write " + limit.Allowed)
	}
	return number, nil
}
