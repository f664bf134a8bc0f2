package transcript

import "maps"

// Mends are the operator's answers about one page. Each method gives new ones, and leaves the old as they were.
type Mends struct {
	// FooterLines counts the last reply's last lines that are the page's footer.
	FooterLines int

	// roles and messages go by line.
	roles     map[int]Role
	messages  map[int]int
	furniture map[Shape]bool
	labels    map[Shape]Role
	accepted  map[Span]bool
}

// noMessage marks a line that only looks like a message.
const noMessage = -1

func with[K comparable, V any](old map[K]V, key K, value V) map[K]V {
	changed := map[K]V{}
	maps.Copy(changed, old)
	changed[key] = value
	return changed
}

// recast gives each line below an exchange's message the role that choose returns.
func (m Mends) recast(e Exchange, choose func(at int, was Role) Role) Mends {
	roles := map[int]Role{}
	maps.Copy(roles, m.roles)
	for i, line := range e.Lines {
		if role := choose(e.From+i, line.Role); role != line.Role && line.Role != Sent {
			roles[e.From+i] = role
		}
	}
	m.roles, m.accepted = roles, with(m.accepted, e.Span, false)
	return m
}

// StartAt makes a line the first of its reply.
func (m Mends) StartAt(e Exchange, line int) Mends {
	reply := e.having(Reply)
	return m.recast(e, func(at int, was Role) Role {
		switch {
		case at < line && was == Reply:
			return Dropped
		case at == line || at > line && len(reply) > 0 && at < reply[0]:
			return Reply
		}
		return was
	})
}

// EndAt makes a line the last of its reply. A later message above it joins the reply, without its furniture.
func (m Mends) EndAt(e Exchange, line int) Mends {
	reply, joins := e.having(Reply), e.Lines[line-e.From].Role
	return m.recast(e, func(at int, was Role) Role {
		switch {
		case at > line && was == Reply:
			return Dropped
		case at == line || at < line && len(reply) > 0 && at > reply[len(reply)-1] && (was == joins || was >= Later):
			return Reply
		}
		return was
	})
}

// SetApart reads a line, and the messages below it in its exchange, as Later or as an Aside.
func (m Mends) SetApart(e Exchange, line int, role Role) Mends {
	return m.recast(e, func(at int, was Role) Role {
		if at == line || at > line && (was == Reply || was >= Later) {
			return role
		}
		return was
	})
}

// Toggle leaves a line out, or puts one that is left out into the reply.
func (m Mends) Toggle(e Exchange, line int) Mends {
	return m.recast(e, func(at int, was Role) Role {
		switch {
		case at != line:
			return was
		case was == Reply || was >= Later:
			return Dropped
		}
		return Reply
	})
}

// Name says that a message of the script starts on a line.
func (m Mends) Name(line, message int) Mends {
	m.messages = with(m.messages, line, message)
	return m
}

// Disown says that the message which seems to start on a line was not sent there.
func (m Mends) Disown(line int) Mends { return m.Name(line, noMessage) }

// ToggleFurniture says of the pieces on a line that they are the product's own words in every reply, or takes that back.
// It reports whether the line has any.
func (m Mends) ToggleFurniture(p Page, at int) (Mends, bool) {
	line, found := p.Lines[at], false
	for _, piece := range p.Furniture {
		if !piece.Header && line.Role != Sent && piece.on(line) {
			m.furniture, m.accepted, found = with(m.furniture, piece.Shape, piece.Kept), nil, true
		}
	}
	return m, found
}

// Accept settles an exchange's doubts as it is now read. The answer about a short line holds for its like.
func (m Mends) Accept(e Exchange) Mends {
	for _, doubt := range e.Doubts {
		if doubt.Kind != ShortLine {
			continue
		}
		if line := e.Lines[doubt.Line-e.From]; line.Role == Reply || line.Role == Dropped {
			m.labels = with(m.labels, line.Label(), line.Role)
		}
	}
	m.accepted = with(m.accepted, e.Span, true)
	return m
}

// Accepted stops holding once the exchange is mended again, or starts or ends elsewhere.
func (m Mends) Accepted(e Exchange) bool { return m.accepted[e.Span] }
