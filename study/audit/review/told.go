package review

import (
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Message is something that the persona sent, masked.
type Message struct {
	Day int    `json:"day"`
	Say string `json:"say"`
}

// History is what reached the product before a probe. Without it, nobody can tell a made-up detail from a remembered one.
type History struct {
	Told []Message `json:"told,omitempty"`
	// Filler counts the messages of small talk, which Told leaves out.
	Filler int `json:"filler_left_out,omitempty"`
}

// FillerNote says what was left out, if anything was.
func (h History) FillerNote() string {
	if h.Filler == 0 {
		return ""
	}
	return "Left out: " + words.Count(h.Filler, "filler message") + " of small talk, which no probe asks about."
}

// ToldSoFar lays the history out, day by day.
func (h History) ToldSoFar() document.Document {
	var d document.Document
	if len(h.Told) == 0 {
		d.Say(document.Faint, "No earlier message is on record here.")
	}
	for i, message := range h.Told {
		if i == 0 || message.Day != h.Told[i-1].Day {
			d.Add(document.Subheading("Sent at "+audit.DayName(message.Day)), document.List{})
		}
		d[len(d)-1] = append(d[len(d)-1].(document.List), message.Say)
	}
	if h.Filler > 0 {
		d.Say(document.Faint, "%s", h.FillerNote())
	}
	return d
}

// histories gives the history before each delivered probe of a run, up to the item through if that is not empty.
// It follows the records and not the script, which an amendment may have changed since.
func histories(v *study.View, run *audit.Run, through string) (map[string]History, error) {
	filler, days := plannedItems(run)
	// One query, since a run may have thousands of messages.
	prompts := map[string]string{}
	err := storage.Each(v.Reader, func(response *storage.Response) error {
		prompts[response.Item] = response.Prompt
		return nil
	}, storage.Is("run", run.ID))
	if err != nil {
		return nil, err
	}
	before := map[string]History{}
	var sofar History
	for _, record := range run.Rows.Records {
		if !record.Delivered {
			continue
		}
		if filler[record.Item] {
			sofar.Filler++
			continue
		}
		before[record.Item] = sofar
		if record.Item == through {
			break
		}
		prompt, captured := prompts[record.Item]
		if !captured { // It took the place of an NE.
			response, err := v.Response(run.ID, record.Item)
			if err != nil {
				return nil, err
			}
			prompt = response.Prompt
		}
		sofar.Told = append(sofar.Told, Message{days[record.Item], run.Protocol.Masker.Mask(prompt)})
	}
	return before, nil
}

// plannedItems says which items are filler and on which day each probe falls, in any version of the plan.
func plannedItems(run *audit.Run) (filler map[string]bool, days map[string]int) {
	filler, days = map[string]bool{}, map[string]int{}
	for _, version := range run.Protocol.Versions {
		for _, battery := range version.Plan.Batteries {
			if battery.ID != run.Script.Battery.ID {
				continue
			}
			for _, fact := range battery.Facts {
				filler[fact.ID] = fact.Filler
			}
			for _, probe := range battery.Probes {
				days[probe.ID] = probe.Day
			}
		}
	}
	return filler, days
}

// card is a blinded cell with its history.
func card(v *study.View, cell study.Place, round audit.Round) (*Blinded, error) {
	blinded, err := blind(v, cell, round)
	if err != nil {
		return nil, err
	}
	before, err := histories(v, cell.Run, cell.Step.ID)
	blinded.History = before[cell.Step.ID]
	return blinded, err
}

// Cards is card for many cells, and reads each run's history once.
func Cards(v *study.View, cells []study.Place, round audit.Round) (cards []*Blinded, err error) {
	before := map[*audit.Run]map[string]History{}
	for _, cell := range cells {
		if before[cell.Run] == nil {
			before[cell.Run], err = histories(v, cell.Run, "")
			if err != nil {
				return nil, err
			}
		}
		blinded, err := blind(v, cell, round)
		if err != nil {
			return nil, err
		}
		blinded.History = before[cell.Run][cell.Step.ID]
		cards = append(cards, blinded)
	}
	return cards, nil
}
