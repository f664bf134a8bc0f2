package daily

import (
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// TryList shows how a source would read one file of to-dos, or why it would not.
func TryList(source plan.Source, path string, zone *time.Location) (shown document.Document, read bool) {
	s := &Snapshot{Source: source, Zone: zone}
	if err := s.read([]string{path}); err != nil {
		return document.Text(document.Bad, explain(err)), false
	}
	return s.list().Sample(), true
}

// list is nil for another kind of source.
func (s *Snapshot) list() *sources.List {
	list, _ := s.Reading.(*sources.List)
	return list
}

// recall tells a calendar or list which of its items have a task that is still to come.
func (s *Snapshot) recall(open []*forecasting.Task, now time.Time) {
	var coming []sources.Asked
	for _, task := range open {
		if task.ResolutionTime.After(now) {
			coming = append(coming, s.asked(task))
		}
	}
	s.Reading.Recall(coming)
}

// ListProspect says what wrote one person's to-do list.
type ListProspect struct {
	Participant string   `json:"participant_id"`
	Source      string   `json:"source"`
	Apps        []string `json:"apps"`
	sample      document.Document
}

func (p *Prospect) addList(s *Snapshot) {
	if list := s.list(); list != nil {
		p.Lists = append(p.Lists, ListProspect{s.Participant, s.Source.Name(), append([]string{}, list.Apps()...), list.Sample()})
	}
}

// listsDocument shows the items of the first list from each app, and names the app of the others.
func (p *Prospect) listsDocument() (d document.Document) {
	people := map[string][]string{}
	for _, list := range p.Lists {
		people[words.List(list.Apps)] = append(people[words.List(list.Apps)], list.Participant)
	}
	for _, list := range p.Lists {
		alike, unshown := people[words.List(list.Apps)]
		if !unshown {
			continue
		}
		delete(people, words.List(list.Apps))
		d.Add(document.Heading("The to-do list of " + list.Participant))
		d = append(d, list.sample...)
		if len(alike) > 1 {
			d.Say(document.Faint, "Read in the same way: %s.", words.List(alike[1:]))
		}
	}
	return d
}
