package daily

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// Snapshot is what one source's files say about one participant.
type Snapshot struct {
	Source      plan.Source
	Participant string
	Zone        *time.Location
	// Written is when Oldest, the least recent of the files, was last changed.
	Written time.Time
	Oldest  string
	// Files counts those that hold an event or a to-do.
	Files int
	// AbsentColumns are the optional ones that a to-do list lacks.
	AbsentColumns []string

	// One of these is filled, by the source's kind.
	Calendar *sources.Calendar
	Todos    []sources.Todo
	Items    []sources.Item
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
			return nil, refusal.Of("").Hint("give the plan's source an encoding, such as windows-1252 for a file from Excel")
		}
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) read(paths []string) (err error) {
	switch s.Source.Kind {
	case plan.CalendarSource:
		s.Calendar, err = sources.ReadCalendar(paths, s.Source.Encoding, s.Zone)
		if err != nil {
			return err
		}
		s.Files = s.Calendar.Files
	case plan.TodoSource:
		list, err := sources.ReadTodos(paths, s.Source, s.Zone)
		if err != nil {
			return err
		}
		s.Todos, s.Files, s.AbsentColumns = list.Todos, list.Files, list.AbsentColumns
	case plan.EvidenceSource:
		s.Items, err = sources.ReadEvidence(paths, s.Source, s.Zone)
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
func (s *Snapshot) Doubt() string {
	hasDeadline := func(todo sources.Todo) bool { return !todo.Due.IsZero() }
	hasTitle := func(todo sources.Todo) bool { return todo.Title != "" }
	switch {
	case s.Calendar != nil && s.Files == 0:
		return s.Oldest + " holds no event; check the export"
	case s.Calendar == nil && len(s.Todos)+len(s.Items) == 0:
		return s.Oldest + " holds no item; check the export"
	case len(s.Todos) > 0 && !slices.ContainsFunc(s.Todos, hasDeadline):
		return "no item of " + s.Oldest + " has a deadline; check which column the source takes for due"
	case len(s.Todos) > 0 && !slices.ContainsFunc(s.Todos, hasTitle):
		return "no item of " + s.Oldest + " has a title; check which column the source takes for it"
	}
	return ""
}
