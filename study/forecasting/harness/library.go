package harness

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/plan"
)

// library holds all that any arm may be shown, each piece encoded once.
type library struct {
	studyID    string
	people     map[string]*person // by pseudonym
	pseudonyms pseudonyms
	// memories has the memory of every item, the empty name included.
	memories  map[string]bool
	manifests manifest.Set
	consent   consentState
	// lackingRank counts, by arm, the requests whose person had too few memories to withhold one of its rank.
	lackingRank map[string]int
}

// consentState changes whenever someone withdraws or a manifest is stored.
type consentState struct {
	withdrawals    int
	latestManifest int64
}

// person has their evidence and outcomes oldest first.
type person struct {
	id, pseudonym, timezone string
	// enrolled is the operation that enrolled them, and firstAsked the one that issued their first task.
	enrolled, firstAsked int64
	evidence             []*item
	history              []entry
	// asked has the forecast times of their tasks, in order.
	asked []time.Time
}

// entry is an element of a request's list, in pieces that an arm can recombine.
type entry struct {
	at time.Time
	// The JSON object is opening + stamp + content.
	opening, stamp, content string
	// name orders entries of one time.
	name string
}

type item struct {
	entry
	owner         *person
	tier          forecast.Tier
	memory        string
	selfReport    bool
	text, speaker string
	// words are the text's, once each and in order. They are worked out when a stranger arm first needs them.
	words []string
	// lapsed is the content from validUntil on, if the item has such a time.
	lapsed     string
	validUntil time.Time
	// relabelled, if set, is when the same text came again with another tier or kind. From then on only that is shown.
	relabelled time.Time
	// The lots are fixed, so a greater share impairs the same items and more.
	dropLot, swapLot float64
	donorLot         uint64
}

// digest seeds the arms' choices. It is given the organizer's ids, so that equal files give equal requests.
func digest(parts ...string) [sha256.Size]byte {
	return sha256.Sum256([]byte(strings.Join(parts, "\x00")))
}

// permits reports whether a participant's manifests let a system read them.
func (l *library) permits(pseudonym string, system plan.System) bool {
	field, _ := l.manifests.Check(manifest.Use{Participant: pseudonym, System: system.ID, Tier: system.Tier.Level(), HeldBack: true})
	return field == ""
}

// update loads the library at first, and again when anyone's consent may have changed.
func (l *library) update(v *study.View) (changed bool, err error) {
	withdrawals, errWithdrawals := storage.Count[storage.Withdrawal](v.Reader)
	latest, errLatest := storage.Last[storage.Manifest](v.Reader, storage.NotDriven())
	consent := consentState{withdrawals, cmp.Or(latest, &storage.Manifest{}).Op}
	if err := cmp.Or(errWithdrawals, errLatest); err != nil || l.people != nil && consent == l.consent {
		return false, err
	}
	state, err := forecasting.Load(v)
	if err != nil {
		return false, err
	}
	*l = library{people: map[string]*person{}, memories: map[string]bool{}, consent: consent, lackingRank: map[string]int{}}
	l.manifests, err = forecasting.LoadedManifests(state.View)
	if err != nil {
		return false, err
	}
	l.pseudonyms, err = pseudonymsIn(v.Reader)
	if err != nil {
		return false, err
	}
	l.studyID = v.Study().ID()
	for _, pseudonym := range l.pseudonyms.byID {
		l.person(state, pseudonym)
	}
	for _, task := range state.Tasks {
		p := l.person(state, task.Target)
		p.asked, p.firstAsked = append(p.asked, task.ForecastTime), cmp.Or(p.firstAsked, task.Op)
		if task.Outcome != nil {
			p.addOutcome(task.Detail.TaskID, task.ResolutionTime,
				pastOutcome{task.TaskType, task.Detail.Subject, task.Detail.Series, task.Outcome.Answer})
		}
	}
	var rows []storage.EvidenceItem
	stamped := map[[2]string]time.Time{}
	err = cmp.Or(
		storage.Each(v.Reader, func(row *storage.PastOutcome) error {
			l.person(state, row.Target).addOutcome(row.TaskID, row.ResolutionTime, pastOutcome{row.TaskType, "", row.Series, row.Answer})
			return nil
		}),
		storage.Each(v.Reader, func(row *storage.EvidenceItem) error {
			l.memories[row.Memory] = true
			rows = append(rows, *row)
			stamped[[2]string{row.Target, row.EvidenceID}] = row.Time
			return nil
		}),
	)
	items := make(map[[2]string]*item, len(rows))
	for _, row := range rows {
		// Naming an item that is not there yet would tell of the future.
		at, known := stamped[[2]string{row.Target, row.Supersedes}]
		if !known || at.After(row.Time) {
			row.Supersedes = ""
		}
		it := l.person(state, row.Target).addEvidence(&row, v.Study().ID())
		if old := items[[2]string{row.Target, row.Supersedes}]; old != nil && it.relabels(old) {
			old.relabelled = it.at
		}
		items[[2]string{row.Target, row.EvidenceID}] = it
	}
	for _, p := range l.people {
		slices.SortFunc(p.asked, time.Time.Compare)
		slices.SortFunc(p.history, entry.compare)
		slices.SortFunc(p.evidence, compareItems)
	}
	return true, err
}

func (e entry) compare(other entry) int {
	return cmp.Or(e.at.Compare(other.at), cmp.Compare(e.name, other.name))
}

func compareItems(a, b *item) int {
	return cmp.Or(a.compare(b.entry), cmp.Compare(a.owner.id, b.owner.id))
}

func (l *library) person(state *forecasting.State, pseudonym string) *person {
	if l.people[pseudonym] == nil {
		target := state.Participant(pseudonym)
		l.people[pseudonym] = &person{id: target.ParticipantID, pseudonym: pseudonym, timezone: cmp.Or(target.Timezone, "UTC"), enrolled: target.Op}
	}
	return l.people[pseudonym]
}

func (p *person) addOutcome(taskID string, at time.Time, past pastOutcome) {
	if past.Answer != "" && past.TaskType != forecast.CanaryType {
		p.history = append(p.history, entry{at, "{", stampOf("resolution_time", at), contentOf(past), taskID})
	}
}

func (p *person) addEvidence(row *storage.EvidenceItem, studyID string) *item {
	id, tier := maskedID(studyID, row.Target, row.EvidenceID), forecast.Tier(row.Tier)
	content := evidenceContent{Tier: tier.String(), Text: row.Text, Memory: row.Memory, SelfReport: row.SelfReport, Speaker: row.Speaker}
	confidence, err := strconv.ParseFloat(row.Confidence, 64)
	if err == nil && !math.IsNaN(confidence) && !math.IsInf(confidence, 0) {
		content.Confidence = &confidence
	}
	if row.Supersedes != "" {
		content.Supersedes = maskedID(studyID, row.Target, row.Supersedes)
	}
	if row.Memory == row.EvidenceID {
		content.Memory = id
	}
	lots := digest(p.id, row.EvidenceID)
	share := func(b []byte) float64 { return float64(binary.BigEndian.Uint32(b)) / (1 << 32) }
	it := &item{
		entry: entry{row.Time, `{"evidence_id":"` + id + `",`, stampOf("time", row.Time), contentOf(content), row.EvidenceID},
		owner: p, tier: tier, memory: row.Memory, selfReport: row.SelfReport, text: row.Text, speaker: row.Speaker, validUntil: row.ValidUntil,
		dropLot: share(lots[:]), swapLot: share(lots[4:]), donorLot: binary.BigEndian.Uint64(lots[8:]),
	}
	if !row.ValidUntil.IsZero() {
		content.ValidUntil = row.ValidUntil.UTC()
		it.lapsed = contentOf(content)
	}
	p.evidence = append(p.evidence, it)
	return it
}

// relabels reports whether an item says what an older one did, as another kind of evidence. An arm that may not see the new one
// would otherwise still have the old.
func (it *item) relabels(old *item) bool {
	sameMemory := it.memory == old.memory || it.memory == it.name && old.memory == old.name
	return it.text == old.text && (it.tier != old.tier || it.selfReport != old.selfReport || !sameMemory)
}

// maskedID stands for the organizer's id, which would betray a shuffle or a swap.
func maskedID(studyID, pseudonym, evidenceID string) string {
	masked := digest(studyID, pseudonym, evidenceID)
	return "e-" + hex.EncodeToString(masked[:8])
}

// contentAt leaves out a valid_until that lies ahead: a store often writes it afterwards, when the fact has changed.
func (it *item) contentAt(t time.Time) string {
	if it.lapsed != "" && !it.validUntil.After(t) {
		return it.lapsed
	}
	return it.content
}
