package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"memaudit/study/endpoint"
	"memaudit/study/input/table"
	"memaudit/study/input/todoapp"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

// ParticipantMark stands for a participant's id in a source's path.
const ParticipantMark = "{participant}"

// unobserved is how a plan may spell out that gone or rolled gives no answer.
const unobserved = "unobserved"

// Name tells a source from the plan's others. Its tasks carry it.
func (s Source) Name() string { return string(s.Kind) + " " + s.Path }

// PathOf is the path as it applies to one participant.
func (s Source) PathOf(participant string) string {
	return strings.ReplaceAll(s.Path, ParticipantMark, participant)
}

// TaskType is the type of a source's tasks, and is empty for evidence.
func (s Source) TaskType() string {
	switch s.Kind {
	case CalendarSource:
		return "calendar_occurrence"
	case TodoSource:
		return "recurring_commitment"
	}
	return ""
}

// answers are those that the source's own rules give.
func (s Source) answers() []string {
	if s.Kind == CalendarSource {
		return []string{"kept", "moved", "cancelled"}
	}
	return []string{"complete", "cancel", "defer"}
}

func (f *Forecasting) fillSourceDefaults() {
	for i := range f.Sources {
		s := &f.Sources[i]
		s.Fresh = cmp.Or(s.Fresh, "1d")
		switch s.Kind {
		case CalendarSource:
			s.Lead, s.Grace = cmp.Or(s.Lead, "1d"), cmp.Or(s.Grace, "3d")
		case TodoSource:
			s.Grace = cmp.Or(s.Grace, "3d")
		case EvidenceSource:
			s.Tier = cmp.Or(Tier(strings.ToUpper(string(s.Tier))), "L1")
			s.Memory = s.Memory.spelt()
		}
		for _, answer := range []*string{&s.Gone, &s.Rolled} {
			if *answer == unobserved {
				*answer = ""
			}
		}
		// Real deadlines are scattered, and without classes nobody would be admitted.
		if s.TaskType() != "" && len(f.Horizons) == 0 {
			f.Horizons = DefaultHorizons()
		}
	}
}

func (fc *Forecasting) checkSources(f *Findings) {
	seen := map[string]bool{}
	for _, s := range fc.Sources {
		place := "source " + s.Name()
		if !slices.Contains([]SourceKind{CalendarSource, TodoSource, EvidenceSource}, s.Kind) {
			f.fail("sources: kind is %q; choose from calendar, todo and evidence", s.Kind)
			continue
		}
		if seen[s.Name()] {
			f.fail("%s: it is listed twice; remove one", place)
		}
		seen[s.Name()] = true
		s.checkPath(f, place)
		s.checkKeys(f, place)
		s.checkAnswers(f, place, fc.TaskType(s.TaskType()))
	}
	fc.checkEvidence(f)
	if w := fc.Witness; w != nil {
		if !endpoint.IsWebAddress(w.URL) {
			f.fail("witness: url must be the authority's address, starting with https:// or http://, with no password in it")
		}
		if w.Roots == "" {
			f.fail("witness: roots is missing; name the PEM file of the authority's root certificates")
		}
	}
}

func (s Source) checkPath(f *Findings, place string) {
	switch {
	case !strings.Contains(s.Path, ParticipantMark):
		f.fail("%s: everyone would get the same file; put %s in the path", place, ParticipantMark)
	case strings.Contains(s.Path, ParticipantMark+"*") || strings.Contains(s.Path, "*"+ParticipantMark):
		f.fail("%s: with * beside %s, p1 would get the files of p10; put a / between them", place, ParticipantMark)
	case filepath.IsAbs(s.Path):
		f.fail("%s: the path is published with the plan; write it relative to the study's folder", place)
	case s.leavesFolder():
		f.warn("%s: it reads files outside the study's folder", place)
	}
}

func (s Source) checkKeys(f *Findings, place string) {
	for _, key := range []struct {
		name string
		span span.Span
	}{{"lead", s.Lead}, {"fresh", s.Fresh}, {"grace", s.Grace}} {
		if key.span != "" && key.span.Duration() <= 0 {
			f.fail("%s: %s is %q; write a span such as 1d", place, key.name, key.span)
		}
	}
	c := s.Columns
	unused := func(keys string, given bool) {
		if given {
			f.fail("%s: this kind of source has no use for %s; leave it out", place, keys)
		}
	}
	oneOf(f, place, "date_order", s.DateOrder, []table.DateOrder{table.DayFirst, table.MonthFirst, table.YearFirst})
	if err := s.Encoding.Validate(); err != nil {
		f.fail("%s: %v", place, err)
	}
	if s.Kind == CalendarSource {
		unused("an id column or date_order", c.ID != "" || s.DateOrder != "")
	}
	if s.Kind == TodoSource {
		s.checkListKeys(f, place)
	} else {
		unused("app, statuses or midnight_utc", s.App != "" || !s.Statuses.IsZero() || s.MidnightUTC != "")
		unused("gone or rolled", s.Gone+s.Rolled != "")
		unused("a to-do list's columns", c.Title+c.Due+c.Done+c.Cancelled != "")
	}
	if s.Kind != EvidenceSource {
		unused("tier", s.Tier != "")
		unused("memory, self_report or speakers", s.Memory != "" || s.SelfReport || s.Speakers != "")
		c.ID = ""
		unused("the columns of evidence", len(c.OfEvidence()) > 0)
		return
	}
	unused("lead or grace", s.Lead+s.Grace != "")
	oneOf(f, place, "memory", s.Memory, []Switch{On, Off})
	oneOf(f, place, "speakers", s.Speakers, []Speakers{Wearer, Everyone})
	if s.Tier.Level() < 0 {
		f.fail("%s: tier is %q; write one from L0 to L6", place, s.Tier)
	}
}

func (s Source) checkListKeys(f *Findings, place string) {
	oneOf(f, place, "app", s.App, todoapp.Names())
	oneOf(f, place, "midnight_utc", s.MidnightUTC, []Midnight{MidnightIsDate, MidnightIsTime})
	seen := map[string]bool{}
	for _, status := range s.Statuses.all() {
		word := todoapp.Word(status)
		if seen[word] || word == "" {
			f.fail("%s: the status %q is empty or is listed twice; give each word one meaning", place, status)
		}
		seen[word] = true
	}
}

func (s Source) checkAnswers(f *Findings, place string, taskType *TaskType) {
	if s.Kind == EvidenceSource {
		return
	}
	if taskType == nil {
		f.fail("%s: its tasks have no type; add builtin:%s to task_types", place, s.TaskType())
		return
	}
	if slices.ContainsFunc(s.answers(), func(answer string) bool { return !slices.Contains(taskType.Answers, answer) }) {
		f.fail("%s: task type %s needs the answers %s; use the built-in one", place, taskType.ID, words.List(s.answers()))
	}
	allowed := append(slices.Clone(taskType.Answers), unobserved)
	oneOf(f, place, "gone", s.Gone, allowed)
	oneOf(f, place, "rolled", s.Rolled, allowed)
}
