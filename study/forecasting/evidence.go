package forecasting

import (
	"strconv"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records"
	"memaudit/study/input/table"
)

// AddEvidence stores what forecasters may read. An item may be stamped in the
// future: the harness holds it back until then.
func AddEvidence(s *study.Study, path string, o table.Options) (Receipt, error) {
	var warnings []string
	records, err := readAll(path, []string{"evidence_id", "participant_id", "time", "tier", "text"}, o, &warnings, parseEvidence)
	if err != nil {
		return Receipt{}, err
	}
	return apply(s, evidenceEntry, warnings, func(state *State, c *change) error { return state.addEvidence(c, records) })
}

func parseEvidence(at source, row *table.Row) about[storage.EvidenceItem] {
	item := storage.EvidenceItem{
		EvidenceID: row.Need("evidence_id"),
		Time:       storage.Storable(row.Time("time")),
		Text:       row.Need("text"),
	}
	item.Speaker, item.Supersedes = row.Optional("speaker"), row.Optional("supersedes")
	item.ValidUntil = storage.Storable(row.MaybeTime("valid_until"))
	if confidence, given := row.Number("confidence"); given {
		item.Confidence = strconv.FormatFloat(confidence, 'g', -1, 64)
	}
	if item.Tier = int(records.EvidenceTier(row, "tier")); item.Tier < 0 {
		row.Fault("tier", "missing")
	}
	item.SelfReport, _ = row.Bool("self_report")
	item.Memory = records.ParseMemory(row.Optional("memory")).Of(item.EvidenceID)
	return about[storage.EvidenceItem]{at, row.Need("participant_id"), item}
}

func (s *State) addEvidence(c *change, records []about[storage.EvidenceItem]) error {
	type key struct{ target, id string }
	known := map[key]storage.EvidenceItem{}
	err := storage.Each(s.Reader, func(row *storage.EvidenceItem) error {
		item := *row
		item.Stamp = storage.Stamp{}
		known[key{item.Target, item.EvidenceID}] = item
		return nil
	})
	for _, record := range records {
		target, item := s.consenting(c, record.source, record.participant), record.row
		if target == nil {
			continue
		}
		item.Target = target.Target
		switch earlier, seen := known[key{item.Target, item.EvidenceID}]; {
		case seen && earlier == item:
			c.Repeats++
		case seen:
			c.fault(record.source, "evidence_id", "%q already names a different item, and evidence never changes", item.EvidenceID)
		default:
			known[key{item.Target, item.EvidenceID}] = item
			c.rows = append(c.rows, &item)
		}
	}
	c.count("evidence item", len(c.rows))
	return err
}
