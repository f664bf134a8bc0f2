package harness

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/layer"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
)

// knowledge is the factors that decide what a layer may be told. Arms that agree in them share their users.
// What a system keeps is not among them: the layer is how it remembers the rest.
func knowledge(f plan.Factors) plan.Factors {
	if f.History == plan.ShuffledHistory {
		f.History = plan.FullHistory
	}
	return plan.Factors{Tier: f.Tier, SelfReport: f.SelfReport, History: f.History, Dropped: f.Dropped, Misassigned: f.Misassigned, Memory: plan.On}
}

// feeder tells a memory layer people's raw evidence, each item once for each user.
type feeder struct {
	study  *study.Study
	store  layer.Store
	system string
	// told holds, by user, the ids of the evidence that it has or may have.
	told map[string]map[string]bool
	// doubtful counts the adds that may not have arrived, and inARow the latest of them.
	doubtful, inARow int
}

func (f *feeder) load(v *study.View) error {
	f.told = map[string]map[string]bool{}
	return storage.Each(v.Reader, func(row *storage.LayerFeed) error {
		f.note(row)
		return nil
	}, storage.Is("system", f.system))
}

func (f *feeder) note(row *storage.LayerFeed) {
	if f.told[row.User] == nil {
		f.told[row.User] = map[string]bool{}
	}
	if f.told[row.User][row.EvidenceID] = true; row.Refused {
		delete(f.told[row.User], row.EvidenceID)
	}
}

// userFor gives the user that has been told most of what may be known, and nothing else. A layer is never asked to delete,
// so a task from before something that it was told, as in a replay after a live run, starts a new user.
func (f *feeder) userFor(l *lens, p *person, known []*item) (best string) {
	allowed := make(map[string]bool, len(known))
	for _, it := range known {
		allowed[it.name] = true
	}
	// Every user that was told others' evidence is deleted when anyone withdraws.
	epoch := 0
	if l.Misassigned > 0 {
		epoch = l.library.consent.withdrawals
	}
	for generation := 0; ; generation++ {
		name := digest(l.library.studyID, f.system, p.pseudonym, fmt.Sprint(l.Tier, l.SelfReport, l.History, l.Dropped, l.Misassigned, epoch, generation))
		user := hex.EncodeToString(name[:12])
		told, used := f.told[user]
		fits := len(told) <= len(allowed)
		for id := range told {
			if fits = fits && allowed[id]; !fits {
				break
			}
		}
		if fits && (best == "" || len(told) > len(f.told[best])) {
			best = user
		}
		if !used {
			return best
		}
	}
}

// feed brings a person's user up to a time, and gives its name.
func (f *feeder) feed(ctx context.Context, l *lens, p *person, t time.Time) (user string, _ error) {
	known := l.kept(p, t)
	user = f.userFor(l, p, known)
	for _, it := range known {
		said := it
		if it.swapLot < l.Misassigned {
			said = l.donor(it, it.at)
		}
		if said == nil || f.told[user][it.name] {
			continue
		}
		text := said.text
		if said.speaker != "" {
			text = l.library.pseudonyms.in(said.speaker) + ": " + text
		}
		row := storage.LayerFeed{Target: p.pseudonym, System: f.system, User: user, EvidenceID: it.name, Mixed: l.Misassigned > 0}
		if err := f.add(ctx, row, it.at, text); err != nil {
			return user, err
		}
	}
	return user, nil
}

// add writes its intent first, so that what may have arrived is not sent again, even after a crash.
func (f *feeder) add(ctx context.Context, row storage.LayerFeed, at time.Time, text string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := f.log(row); err != nil {
		return err
	}
	err := f.store.Add(ctx, layer.Moment{User: row.User, Time: at.UTC()}, text)
	failed, _ := errors.AsType[*endpoint.Error](err)
	switch {
	case failed == nil:
		f.inARow = 0
		return err
	case failed.Proof == endpoint.NothingArrived && failed.Concern != endpoint.OneRequest:
		row.Refused = true
		return cmp.Or(f.log(row), err)
	}
	f.doubtful++
	// A layer that is down would otherwise use up everyone's evidence, and then be scored without it.
	if f.inARow++; f.inARow == 2 {
		return &endpoint.Error{Fate: endpoint.NeedsPerson, Why: "its last two adds failed: " + failed.Why}
	}
	return nil
}

func (f *feeder) log(row storage.LayerFeed) error {
	err := forecasting.LogLayer(f.study, row.Target, &row)
	if err == nil {
		f.note(&row)
	}
	return err
}
