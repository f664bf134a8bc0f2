package compare

import (
	"errors"
	"slices"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/text/caution"
	"memaudit/study/text/words"
)

// Study says what one side of a comparison is.
type Study struct {
	Path     string    `json:"path"`
	Title    string    `json:"title"`
	LockHash string    `json:"lock_hash"`
	LockedAt time.Time `json:"locked_at"`
	Personas int       `json:"personas"`
	caution.Footing
	Screening bool `json:"screening"`
	// Ungraded counts a screening's responses that have no mark yet.
	Ungraded int `json:"-"`
}

// side is all that is kept of a study once it is closed.
type side struct {
	Study
	plan       *plan.Plan
	method     *report.Method
	pseudonyms bool
	ids        []string
	products   map[string]*product
	// replies holds the start of each response.
	replies map[exchange]string
}

// product has its runs in the order of the plan's batteries.
type product struct {
	plan.Product
	entrant  rubric.Entrant
	standing rubric.Standing
	scored   *report.Product
	claim    string
	runs     []*audit.Run
	// seen are the set-ups under which its responses were recorded, which may not be the plan's.
	seen []plan.Setup
}

func load(path string, progress study.Progress) (*side, error) {
	s := &side{products: map[string]*product{}, replies: map[exchange]string{}}
	err := bundle.ReadAny(path, progress, func(opened bundle.Opened) error { return s.read(path, opened) })
	if errors.Is(err, refuse.NotLocked) {
		return nil, refuse.Because("%s is not locked, so it has no results to compare", path).Hint("name a study that has been run")
	}
	return s, err
}

func (s *side) read(path string, opened bundle.Opened) error {
	source, err := gather.Source(opened.View)
	if err != nil {
		return err
	}
	s.plan, s.pseudonyms = source.Protocol.Plan, opened.Pseudonyms
	if !s.plan.HasAudit() {
		return refuse.Because("%s has no recall audit, so the two have no product in common", path).
			Of(refuse.Missing).Hint("name two studies that tested the same products")
	}
	r := report.Build(source)
	s.method = r.Method
	s.Study = Study{
		Path: path, Title: r.Title, LockHash: r.LockHash, LockedAt: r.LockedAt, Personas: len(s.plan.Batteries),
		Footing: r.Footing, Screening: r.Screening,
	}
	if r.Screening && r.Machine != nil {
		s.Ungraded = r.Machine.Unmarked
	}
	for i, entrant := range report.Entrants(source.Runs) {
		s.ids = append(s.ids, entrant.ID)
		s.products[entrant.ID] = &product{
			Product: s.plan.Products[i], entrant: entrant, standing: r.Standings.Products[i], scored: &r.Products[i], claim: r.Claim(i),
		}
	}
	owners := map[string]*product{}
	for _, run := range source.Runs {
		owner := s.products[run.Product.ID]
		owner.runs, owners[run.ID] = append(owner.runs, run), owner
	}
	return opened.EachResponse(func(response *storage.Response) error {
		s.replies[exchange{Run: response.Run, Item: response.Item}] = excerpt(response.Text())
		if owner := owners[response.Run]; owner != nil && owner.scored.RetrievalScore {
			// A comparison is passed around, and a store that leaks may return real users' memories.
			s.replies[exchange{Run: response.Run, Item: response.Item}] = "(what was retrieved stays in the study)"
		}
		setup := plan.Setup{Plan: response.ProductPlan, Model: response.Model, Memory: response.Memory}
		if owner := owners[response.Run]; owner != nil && !slices.Contains(owner.seen, setup) {
			owner.seen = append(owner.seen, setup)
		}
		return nil
	})
}

const excerptLength = 300

// excerpt is a copy, so that it keeps no long text in memory.
func excerpt(text string) string { return strings.Clone(words.Shortened(text, excerptLength)) }

// exchange names a message and its reply.
type exchange struct{ Run, Item string }
