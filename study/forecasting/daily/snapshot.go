package daily

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Snapshot is what one source's files say about one participant.
type Snapshot struct {
	Source      plan.Source
	Participant string
	Zone        *time.Location
	// Written is when Oldest, the least recent of the files, was last changed.
	Written time.Time
	Oldest  string
	// Reading is nil for evidence.
	Reading sources.Reading
	sources.Evidence
}

// ReadSnapshot reads a participant's files. The source's path is relative to folder.
func ReadSnapshot(folder string, source plan.Source, participant string, zone *time.Location) (*Snapshot, error) {
	paths, err := filesOf(folder, source, participant)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Source: source, Participant: participant, Zone: zone}
	// The time is taken first, so that a file refreshed meanwhile is never thought newer than what was read.
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, refuse.Unreadable(path, err)
		}
		if s.Oldest == "" || info.ModTime().Before(s.Written) {
			s.Oldest, s.Written = path, info.ModTime()
		}
	}
	if err := s.read(paths); err != nil {
		if refusal, ok := refuse.As(err); ok && errors.Is(err, refuse.UnknownEncoding) {
			return nil, refusal.Of("").Hint("save it as UTF-8, or give the plan's source an encoding, such as windows-1252 for Excel's files")
		}
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) read(paths []string) (err error) {
	switch s.Source.Kind {
	case plan.CalendarSource:
		s.Reading, err = sources.ReadCalendar(paths, s.Source, s.Zone)
	case plan.TodoSource:
		s.Reading, err = sources.ReadTodos(paths, s.Source, s.Zone)
	case plan.EvidenceSource:
		s.Evidence, err = sources.ReadEvidence(paths, s.Source, s.Zone)
	}
	return err
}

// literal keeps a name from being read as a pattern.
var literal = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

func filesOf(folder string, source plan.Source, participant string) ([]string, error) {
	if strings.ContainsAny(participant, `/\`) || strings.Trim(participant, ".") == "" {
		return nil, fmt.Errorf("the id %q cannot be part of a file's name; enrol this person under another", participant)
	}
	pattern := strings.ReplaceAll(literal.Replace(source.Path), "[*]", "*")
	pattern = strings.ReplaceAll(pattern, plan.ParticipantMark, literal.Replace(participant))
	paths, err := filepath.Glob(filepath.Join(literal.Replace(folder), pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s is missing; export it there", source.PathOf(participant))
	}
	return paths, err
}

// Stale reports whether the snapshot is too old to issue tasks from.
func (s *Snapshot) Stale(now time.Time) bool { return now.Sub(s.Written) > s.Source.Fresh.Duration() }

// Doubt says why a snapshot that could be read can give nothing, or is empty.
func (s *Snapshot) Doubt(now time.Time) string {
	items, undated := len(s.Items), 0
	if s.Reading != nil {
		offer := s.Reading.Offer(now, now)
		items, undated = offer.Items, offer.Passed[sources.NoDeadline]
	}
	transcribed := forecast.ParseTier("L2")
	switch {
	case items == 0 && s.Overheard > 0:
		return "no line of " + s.Oldest + " is marked as the wearer's; teach the device their voice, or give the source speakers: everyone"
	case slices.ContainsFunc(s.Items, func(item sources.Item) bool { return item.Spoken && item.Tier < transcribed }):
		return s.Oldest + " is a transcript, and is shown to systems that read no audio; give the source tier: L2"
	case items == 0:
		return s.Oldest + " holds no item; check the export"
	case items == undated:
		return "no item of " + s.Oldest + " has a deadline; check which column the source takes for due"
	}
	return ""
}

// spoken is how a question writes a time, in the participant's zone.
const spoken = "Monday 2 January 2006, 15:04"

// Tasks picks the tasks that the snapshot gives at a time, whatever its age and whatever is issued already.
func (s *Snapshot) Tasks(now time.Time) (tasks []forecasting.SourcedTask, offer sources.Offer) {
	if s.Reading == nil {
		return nil, offer
	}
	var until time.Time
	if s.Source.Lead != "" {
		until = now.Add(s.Source.Lead.Duration())
	}
	offer = s.Reading.Offer(now, until)
	for _, c := range offer.Candidates {
		detail := storage.TaskDetail{
			Subject: c.Title, Item: c.Item, Series: seriesByTitle(c.Title), Planned: storage.Storable(c.Planned), Memo: c.Memo, Heard: c.Heard,
			Question: fmt.Sprintf("Will this to-do be done by %s?", c.End.In(s.Zone).Format(spoken)),
		}
		if s.Source.Kind == plan.CalendarSource {
			detail.Start = storage.Storable(c.Start)
			detail.Question = fmt.Sprintf("Will this event, set for %s, stay on the calendar as planned?", c.Start.In(s.Zone).Format(spoken))
			if c.Repeats {
				detail.Series = c.Item
			}
		}
		tasks = append(tasks, s.task(slices.MaxFunc([]time.Time{c.Start, c.End}, time.Time.Compare), detail))
	}
	return tasks, offer
}

// seriesByTitle lets the routine baseline see what a forecaster sees: that "Pay rent" comes again, whatever id the app gives it.
// Otherwise a forecaster that only replays each title's past would be credited with beating routine.
func seriesByTitle(title string) string { return strings.Join(words.Split(title), " ") }

// task names a task by its source, participant and occurrence, so that no later drive issues it again.
func (s *Snapshot) task(resolution time.Time, detail storage.TaskDetail) forecasting.SourcedTask {
	detail.Source, detail.Series = s.Source.Name(), cmp.Or(detail.Series, detail.Item)
	detail.TaskID = string(s.Source.Kind) + "-" + digest(detail.Source, s.Participant, detail.Item, storage.FormatTime(detail.Planned))
	return forecasting.SourcedTask{Participant: s.Participant, TaskType: s.Source.TaskType(), ResolutionTime: resolution, Detail: detail}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// shelf holds one participant's stored evidence, by id.
type shelf map[string]storage.EvidenceItem

// newEvidence gives the items that are not on the shelf, and puts them there. Evidence never changes, so an item
// that its store has rewritten becomes a new one, which dates from the snapshot and supersedes the last version.
func (s *Snapshot) newEvidence(stored shelf) (items []forecasting.SourcedEvidence) {
	for _, read := range s.Items {
		item := storage.EvidenceItem{
			EvidenceID: s.evidenceID(read),
			Time:       storage.Storable(read.Time),
			Tier:       int(read.Tier),
			SelfReport: read.SelfReport,
			Text:       read.Text,
			Speaker:    read.Speaker,
			ValidUntil: storage.Storable(read.ValidUntil),
		}
		if read.Confidence != nil {
			item.Confidence = strconv.FormatFloat(*read.Confidence, 'f', -1, 64)
		}
		if read.Supersedes != "" {
			item.Supersedes = s.evidenceID(sources.Item{ID: read.Supersedes})
		}
		last, version := stored.latest(item.EvidenceID)
		if version > 0 && sameContent(last, item) && last.Memory == read.Memory.Of(last.EvidenceID) {
			continue
		}
		if version > 0 {
			item.EvidenceID, item.Supersedes = versionID(item.EvidenceID, version+1), last.EvidenceID
			item.Time = storage.Storable(s.Written)
		}
		item.Memory = read.Memory.Of(item.EvidenceID)
		stored[item.EvidenceID] = item
		items = append(items, forecasting.SourcedEvidence{Participant: s.Participant, Item: item})
	}
	return items
}

// evidenceID starts with the source's own mark, since two sources may both number their items from 1.
func (s *Snapshot) evidenceID(item sources.Item) string {
	return digest(s.Source.Name())[:6] + ":" + cmp.Or(item.ID, digest(storage.FormatTime(item.Time), item.Text))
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
	return a.Text == b.Text && a.Speaker == b.Speaker && a.Confidence == b.Confidence && a.ValidUntil.Equal(b.ValidUntil) &&
		a.Tier == b.Tier && a.SelfReport == b.SelfReport
}
