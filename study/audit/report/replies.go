package report

import (
	"unique"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/plan"
)

// Replies hold what a report needs of each response, by run.
type Replies map[string]runReplies

// runReplies are in the order of the script.
type runReplies struct {
	script  *audit.Script
	names   audit.OwnNames
	replies []reply
}

type reply struct {
	words int32
	leak  bool
	// setup is what the response was recorded under, and is zero without one. Thousands share one.
	setup unique.Handle[plan.Setup]
}

func (r reply) recorded() bool { return r.setup != unique.Handle[plan.Setup]{} }

// NewReplies has room for every item of a protocol.
func NewReplies(p *audit.Protocol) Replies {
	all := Replies{}
	for _, slot := range p.Slots() {
		all[slot.ID] = runReplies{slot.Script, p.OwnNames, make([]reply, len(slot.Script.Items))}
	}
	return all
}

// Note takes a response in place of any earlier text of its item. It passes over an item that was withdrawn.
func (all Replies) Note(response *storage.Response) {
	run, planned := all[response.Run]
	if !planned {
		return
	}
	if at, ok := run.script.Position(response.Item); ok {
		setup := plan.Setup{Plan: response.ProductPlan, Model: response.Model, Memory: response.Memory}
		run.replies[at] = reply{
			words: int32(CountWords(response.Seen())), setup: unique.Make(setup),
			leak: run.names != nil && run.names.Leaks(run.script.Battery.ID, response.Text()),
		}
	}
}

func (r runReplies) at(position int) reply {
	if r.replies == nil {
		return reply{}
	}
	return r.replies[position]
}
