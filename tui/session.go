package tui

import (
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/today"
)

// session is a study that has just been opened.
type session struct {
	study  *study.Study
	status today.Status
	// reviewer is set when the console was opened as one.
	reviewer string
	// packet is set, and study nil, for a reviewer's packet.
	packet *packet.Packet
}

func openSession(path, as string) (session, error) {
	if packet.Is(path) {
		p, err := packet.Open(path)
		return session{packet: p}, err
	}
	s, err := study.Open(path)
	if err != nil {
		return session{}, err
	}
	opened := session{study: s.As(as)}
	if as == "" {
		opened.study = s.AsRemembered()
	}
	opened.status, err = today.Outline(opened.study)
	if err != nil {
		return session{}, errors.Join(err, s.Close())
	}
	if as != "" {
		// Anyone whom the plan does not name gets the whole console.
		_ = s.Read(func(v *study.View) (err error) {
			_, opened.reviewer, err = review.SeatOf(v, as)
			return err
		})
	}
	return opened, nil
}

type screenName string

const (
	welcomeScreen  screenName = "Welcome"
	todayScreen    screenName = "Today"
	planScreen     screenName = "Plan"
	captureScreen  screenName = "Capture"
	reviewScreen   screenName = "Review"
	resultsScreen  screenName = "Results"
	forecastScreen screenName = "Forecasts"
	ledgerScreen   screenName = "Ledger"
)

type screen struct {
	name screenName
	pane
}

func (m *model) enter(s session) {
	m.study, m.status, m.dialogs, m.current = s.study, s.status, nil, 0
	if s.packet != nil {
		m.status.Rehearsal, s.reviewer = s.packet.Rehearsal, s.packet.Reviewer
	}
	if s.packet != nil || s.reviewer != "" {
		m.screens = []screen{{reviewScreen, &reviewPage{reviewer: s.reviewer, fixed: true, packet: s.packet}}}
		return
	}
	m.screens = []screen{
		{todayScreen, &todayPage{}},
		{planScreen, &planPage{}},
		{captureScreen, &capturePage{}},
		{reviewScreen, &reviewPage{}},
		{resultsScreen, &resultsPage{}},
		{ledgerScreen, &ledger{}},
	}
	m.followPlan()
}

// followPlan has a Forecasts screen, before the Ledger, for as long as the plan has forecasting.
func (m *model) followPlan() {
	named := func(name screenName) int {
		return slices.IndexFunc(m.screens, func(s screen) bool { return s.name == name })
	}
	forecastsAt, ledgerAt := named(forecastScreen), named(ledgerScreen)
	wanted := m.status.Plan != nil && m.status.Plan.Forecasting != nil
	showing := m.screens[m.current].name
	if wanted && forecastsAt < 0 && ledgerAt >= 0 {
		m.screens = slices.Insert(m.screens, ledgerAt, screen{forecastScreen, &forecasts{}})
	} else if !wanted && forecastsAt >= 0 {
		m.screens = slices.Delete(m.screens, forecastsAt, forecastsAt+1)
	}
	m.current = max(named(showing), 0)
}

func enterStudy(s session) effect {
	return func(m *model) tea.Cmd {
		m.enter(s)
		return tea.Batch(refreshScreen(m), fillIn(m))
	}
}

// close finishes the work that the user has asked for, so that quitting loses nothing.
func (m *model) close() error {
	for _, waiting := range m.jobs {
		waiting.run()
	}
	if m.study == nil {
		return nil
	}
	var err error
	for _, s := range m.screens {
		if c, ok := s.pane.(*capturePage); ok && c.unsaved {
			err = capture.KeepDraft(m.study, *c.next.Run, *c.next.Item, c.draft)
		}
	}
	return errors.Join(err, m.study.Close())
}

func goTo(name screenName) effect { return goWith(name, func(pane) {}) }

// goWith shows a screen, after prepare has had a word with it. It never takes a reviewer from their seat.
func goWith[P pane](name screenName, prepare func(P)) effect {
	return func(m *model) tea.Cmd {
		for i, s := range m.screens {
			if s.name == name && m.seated() == "" {
				prepare(s.pane.(P))
				return m.show(i)
			}
		}
		return nil
	}
}

func (m *model) show(index int) tea.Cmd {
	m.current, m.dialogs = (index+len(m.screens))%len(m.screens), nil
	return refreshScreen(m)
}

func refreshScreen(m *model) tea.Cmd {
	if pane, ok := m.screens[m.current].pane.(refresher); ok {
		return m.apply(pane.refresh(m.env()))
	}
	return nil
}

func (m *model) withStatus(status today.Status) effect {
	m.status = status
	m.followPlan()
	return refreshScreen
}

func statusOf(s *study.Study) func() (today.Status, error) {
	return func() (today.Status, error) { return today.StatusOf(s) }
}

func reload(m *model) tea.Cmd {
	if m.study == nil {
		return refreshScreen(m)
	}
	return m.apply(holdKeys(statusOf(m.study), m.withStatus))
}

// fillIn replaces the outline that a session opens with.
func fillIn(m *model) tea.Cmd {
	if m.study == nil {
		return nil
	}
	return m.apply(freeKeys(statusOf(m.study), m.withStatus))
}

// watch notices other people's writes, and windows that open and close.
func watch(m *model) tea.Cmd {
	again := after(500*time.Millisecond, watch)
	if m.study == nil || len(m.jobs) > 0 {
		return m.apply(again)
	}
	s, seen, aged := m.study, m.status.Entries, time.Since(m.watchedAt) > 20*time.Second
	look := func() (effect, error) {
		if entries, err := s.Entries(); err != nil || entries == seen && !aged {
			return nil, err
		}
		status, err := today.StatusOf(s)
		return func(m *model) tea.Cmd {
			m.watchedAt = time.Now()
			return m.apply(m.withStatus(status))
		}, err
	}
	return m.apply(all(again, freeKeys(look, itself)))
}
