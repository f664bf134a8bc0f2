package bundle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish"
	"memaudit/study/text/words"
)

// headlines are an edition's main figures, by what they are about.
type headlines map[string]string

// record is what a study keeps of an edition, for the next to start from.
type record struct {
	Headlines headlines `json:"headlines"`
	publish.Publication
	Pseudonyms bool               `json:"pseudonyms"`
	Withheld   []publish.Withheld `json:"withheld_evidence"`
}

func lastEdition(v *study.View) (edition *storage.Edition, kept record, err error) {
	edition, err = storage.Last[storage.Edition](v.Reader)
	if err != nil || edition == nil {
		return nil, kept, err
	}
	if err := json.Unmarshal([]byte(edition.Figures), &kept); err != nil {
		return nil, kept, fmt.Errorf("%w: edition %d cannot be read", storage.ErrDamaged, edition.Number)
	}
	return edition, kept, nil
}

// LastOptions are the choices of the latest edition, so that the next need not show what that hid.
func LastOptions(v *study.View) (Options, error) {
	_, kept, err := lastEdition(v)
	options := Options{Publication: kept.Publication, Pseudonyms: kept.Pseudonyms}
	for _, file := range kept.Withheld {
		options.Withhold, options.Why = append(options.Withhold, file.SHA256), file.Why
	}
	return options, err
}

// described adds the publisher's choices to the headlines, in the same form.
func (r record) described() headlines {
	all := headlines{"The publisher": r.Creator, "The licence": r.Licence, "The address": r.URL, "The naming of people": "by name"}
	if r.Summary != "" {
		all["The coordinator's summary"] = "“" + r.Summary + "”"
	}
	if r.Pseudonyms {
		all["The naming of people"] = "by pseudonym"
	}
	var withheld []string
	for _, file := range r.Withheld {
		withheld = append(withheld, file.SHA256)
	}
	all["Withheld evidence"] = cmp.Or(words.List(withheld), "none")
	maps.Copy(all, r.Headlines)
	return all
}

func headlinesOf(all *publish.Results) headlines {
	figures := headlines{}
	for _, product := range all.Products {
		figures["Product "+product.ID] = fmt.Sprintf("%s (%s)", report.Fraction(product.Tally), report.Denominator(product.Tally))
	}
	if all.Forecasting != nil {
		for _, system := range all.Forecasting.Systems {
			figures["System "+system.SystemID] = fmt.Sprintf("%s, %s bits over routine, of %s",
				system.Verdict, scoreboard.Bits(system.SkillVsR2), words.Count(system.NForecasts, "forecast"))
		}
	}
	return figures
}

// changesSince gives this edition's record, to store, and what changed since the one before.
func changesSince(v *study.View, all *publish.Results) (figures string, changes []string, err error) {
	this := record{headlinesOf(all), all.Edition.Publication, all.Edition.Pseudonyms, all.Edition.Withheld}
	encoded, err := json.Marshal(this)
	if err != nil {
		return "", nil, err
	}
	previous, kept, err := lastEdition(v)
	if err != nil || previous == nil {
		return string(encoded), []string{}, err
	}
	then, now := kept.described(), this.described()
	either := maps.Clone(now)
	maps.Copy(either, then)
	for _, subject := range slices.Sorted(maps.Keys(either)) {
		if then[subject] != now[subject] {
			changes = append(changes, fmt.Sprintf("%s was %s, and is now %s.", subject, cmp.Or(then[subject], "absent"),
				cmp.Or(now[subject], "absent")))
		}
	}
	logged, err := loggedSince(v, previous)
	changes = append(changes, logged...)
	if len(changes) == 0 {
		changes = []string{"Nothing has changed."}
	}
	return string(encoded), changes, err
}

func loggedSince(v *study.View, previous *storage.Edition) (changes []string, err error) {
	since, cells, kinds := storage.After(previous.ThroughOp), map[string]bool{}, map[string]int{}
	err = cmp.Or(
		storage.Each(v.Reader, func(version *storage.PlanVersion) error {
			changes = append(changes, fmt.Sprintf("Amendment %s: %s", version.Label, version.Why))
			return nil
		}, since),
		storage.Each(v.Reader, func(c *storage.Correction) error {
			changes = append(changes, fmt.Sprintf("Correction of %s/%s from %s to %s: %s", c.Run, c.Item, c.From, c.To, c.Why))
			return nil
		}, since),
		storage.Each(v.Reader, func(r *storage.Replacement) error {
			changes = append(changes, fmt.Sprintf("Replacement of the response to %s/%s (%s): %s", r.Run, r.Item,
				words.Spaced(r.Cause), r.Why))
			return nil
		}, since),
		storage.Each(v.Reader, func(result *storage.Result) error {
			cells[result.Run+"/"+result.Item] = true
			return nil
		}, since),
		v.EachEntry(func(entry storage.Entry) error {
			if entry.Op != previous.Op {
				kinds[entry.Kind]++
			}
			return nil
		}, storage.EntriesAfter(previous.ThroughSeq)),
	)
	corrections, errCorrections := forecasting.CorrectionsAfter(v, previous.ThroughOp)
	for _, correction := range corrections {
		changes = append(changes, correction.Sentence())
	}
	if len(cells) > 0 {
		changes = append(changes, fmt.Sprintf("The standing of %s changed: %s.", words.Count(len(cells), "cell"),
			words.List(slices.Sorted(maps.Keys(cells)))))
	}
	if len(kinds) > 0 {
		changes = append(changes, "New ledger entries: "+report.CountsText(report.Counts(kinds))+".")
	}
	return changes, cmp.Or(err, errCorrections)
}
