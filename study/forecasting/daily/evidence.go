package daily

import (
	"cmp"
	"strconv"

	"memaudit/storage"
	"memaudit/study/forecasting"
)

// shelf holds one participant's stored evidence, by id.
type shelf map[string]storage.EvidenceItem

// newEvidence gives the items that are not on the shelf, and puts them there. Evidence never changes, so an item
// that its store has rewritten becomes a new one, which dates from the snapshot and supersedes the last version.
func (s *Snapshot) newEvidence(stored shelf) (items []forecasting.SourcedEvidence) {
	// Two sources may both number their items from 1.
	prefix := digest(s.Source.Name())[:6] + ":"
	for _, read := range s.Items {
		item := storage.EvidenceItem{
			EvidenceID: prefix + cmp.Or(read.ID, digest(storage.FormatTime(read.Time), read.Text)),
			Time:       storage.Storable(read.Time),
			Tier:       int(s.Source.Tier.Level()),
			Text:       read.Text,
			Speaker:    read.Speaker,
			ValidUntil: storage.Storable(read.ValidUntil),
		}
		item.Memory = item.EvidenceID
		if read.Confidence != nil {
			item.Confidence = strconv.FormatFloat(*read.Confidence, 'f', -1, 64)
		}
		if read.Supersedes != "" {
			item.Supersedes = prefix + read.Supersedes
		}
		last, version := stored.latest(item.EvidenceID)
		if version > 0 && sameContent(last, item) {
			continue
		}
		if version > 0 {
			item.EvidenceID, item.Supersedes = versionID(item.EvidenceID, version+1), last.EvidenceID
			item.Time, item.Memory = storage.Storable(s.Written), item.EvidenceID
		}
		stored[item.EvidenceID] = item
		items = append(items, forecasting.SourcedEvidence{Participant: s.Participant, Item: item})
	}
	return items
}

// latest gives an item's last version and its number, which is 0 for an item that is not stored.
func (stored shelf) latest(id string) (last storage.EvidenceItem, version int) {
	for {
		next, ok := stored[versionID(id, version+1)]
		if !ok {
			return last, version
		}
		last, version = next, version+1
	}
}

func versionID(id string, version int) string {
	if version == 1 {
		return id
	}
	return "v" + strconv.Itoa(version) + "-" + id
}

func sameContent(a, b storage.EvidenceItem) bool {
	return a.Text == b.Text && a.Speaker == b.Speaker && a.Confidence == b.Confidence && a.ValidUntil.Equal(b.ValidUntil)
}
