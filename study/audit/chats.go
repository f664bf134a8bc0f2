package audit

import "memaudit/storage"

// Chats tells in which chat each of a run's items was sent.
type Chats struct {
	run *Run
	// Current is the chat of the last record, and Newest the highest number so far.
	Current, Newest int64
	// Since counts the records that came before the run last changed to Current, and OpenedOn is the day on which Newest began.
	Since, OpenedOn int
	// lastOfFacts is the newest chat in which a fact was told.
	lastOfFacts int64
	records     int
}

// Chats gives them as the run's records leave them.
func (r *Run) Chats() Chats {
	c := r.chats
	c.run = r
	return c
}

// follow takes the run's records in order. step is nil for an item that was withdrawn.
func (c *Chats) follow(step *Step, record *storage.Record) {
	if record.Chat != nil {
		c.Current, c.Since = *record.Chat, c.records
	}
	opens := c.Current > c.Newest
	c.Newest, c.records = max(c.Newest, c.Current), c.records+1
	if step == nil {
		return
	}
	step.chat = c.Current
	if opens {
		c.OpenedOn = step.Day
	}
	if step.Probe == nil {
		c.lastOfFacts = max(c.lastOfFacts, c.Current)
	}
}

// Of gives the chat of a step that has a record.
func (c Chats) Of(step *Step) int64 { return step.chat }

// Later reports whether a probe was asked in a later chat than all that it needs, or than every fact if it names none.
func (c Chats) Later(step *Step) bool {
	told := c.lastOfFacts
	if len(step.needs) > 0 {
		told = 0
	}
	for _, need := range step.needs {
		told = max(told, c.run.Steps[need].chat)
	}
	return step.Record != nil && step.chat > told
}

// WantsNew reports whether the plan has an item open a new chat: it is a probe, and its checkpoint has had none yet.
func (c Chats) WantsNew(item *Item) bool {
	return item.Probe != nil && c.run.Product.InNewChats() && c.OpenedOn != item.Day
}

// Begun reports whether a product has answered anything on an item's day.
func (r *Run) Begun(item *Item) bool {
	for i := item.at - 1; i >= 0 && r.Steps[i].Day == item.Day; i-- {
		if r.Steps[i].delivered() {
			return true
		}
	}
	return false
}

// Needed reports whether a later probe rests on the item.
func (item *Item) Needed() bool { return len(item.neededBy) > 0 }
