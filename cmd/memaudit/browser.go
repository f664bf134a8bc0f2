package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
)

type browserCmd struct {
	Teach browserTeachCmd `cmd:"" help:"Show a product's chat page by a few clicks, so that it can be driven." example:"browser teach alpha --url http://127.0.0.1:8000/ --permission own"`
	Login browserLoginCmd `cmd:"" help:"Open a run's browser profile, for you to sign in." example:"browser login alpha/p1"`
}

type browserLoginCmd struct {
	Account string `arg:"" name:"run" help:"product/battery; or a product alone, for the spare account that it is taught on."`
	URL     string `name:"url" placeholder:"ADDRESS" help:"The page to open, if not the plan's."`
}

func (c browserLoginCmd) Run(g *globals, s *study.Study) error {
	ctx, stop := interruptible()
	defer stop()
	say("Sign in as %s in the window that opens, and then quit that browser. Send no message there.", c.Account)
	return stored(g, drive.SignIn(ctx, s, c.Account, c.URL), "", "The profile of %s is saved.", c.Account)
}

type browserTeachCmd struct {
	Product    string              `arg:"" help:"The product's id."`
	URL        string              `name:"url" placeholder:"ADDRESS" help:"The chat page of a spare account; else the driver's url."`
	Permission endpoint.Permission `placeholder:"GROUND" help:"Why you may automate it: own, written or terms_allow. Needed the first time, and published."`
	Account    map[string]string   `placeholder:"BATTERY=ADDRESS" mapsep:"none" help:"A run's own page, where each account has one. May be repeated."`
	Chats      plan.Chats          `placeholder:"fresh|single" help:"fresh if it claims to remember from one chat to the next, or single if not; else the plan's."`
	Why        string              `placeholder:"TEXT" default:"The chat page was taught again." help:"After the lock: the amendment's reason."`
	Yes        bool                `short:"y" help:"After the lock: amend without asking."`
}

func (c browserTeachCmd) Run(g *globals, s *study.Study) error {
	teaching, locked, err := c.teaching(s)
	if err != nil {
		return err
	}
	if !teaching.NewChats {
		say("It is to stay in one chat. If it claims to remember from one chat to the next, teach it with --chats fresh.")
	}
	ctx, stop := interruptible()
	say("A browser window opens. Follow the yellow panel in it; closing the window changes nothing.")
	lesson, err := drive.Teach(ctx, s, teaching)
	stop()
	if err != nil {
		return err
	}
	current, err := s.Plan()
	if err != nil {
		return err
	}
	taught, err := current.Edited(lesson.Apply)
	switch {
	case err != nil:
		return err
	case !locked:
		if err := s.SaveDraft(taught); err != nil {
			return err
		}
		warnOfErrors(taught)
		say("Saved in the draft. Sign each run in with `memaudit browser login RUN`, if the page asks for that.")
	case len(current.Differences(taught)) == 0:
		say("The page is as the plan has it, so there is nothing to amend. A held run goes on with `memaudit drive --resume`.")
	default:
		amend := func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, taught, c.Why) }
		return consent{Why: c.Why, Yes: c.Yes}.change(g, s, true, amend)
	}
	return present(g, lesson, nil)
}

// teaching refuses beforehand whatever would keep the result from being saved.
func (c browserTeachCmd) teaching(s *study.Study) (t drive.Teaching, locked bool, err error) {
	p, err := s.Plan()
	if err != nil {
		return t, false, err
	}
	t, err = drive.TeachingOf(p, c.Product)
	if err != nil {
		return t, false, err
	}
	t.Spare, t.Driver.Permission = c.URL, cmp.Or(c.Permission, t.Driver.Permission)
	if !slices.Contains(endpoint.Permissions, t.Driver.Permission) {
		return t, false, refuse.Because("the plan must say why you may automate this page. %s", strings.TrimSuffix(endpoint.TermsWarning, ".")).
			Hint("give --permission own if you run the product, written if its maker has agreed, or terms_allow")
	}
	switch c.Chats {
	case "":
	case plan.Fresh, plan.Single:
		t.NewChats = c.Chats == plan.Fresh
	default:
		return t, false, refuse.Because("--chats %q is neither fresh nor single", c.Chats).
			Hint("give fresh if the product claims to remember from one chat to the next, and single if not")
	}
	for _, battery := range slices.Sorted(maps.Keys(c.Account)) {
		if !slices.ContainsFunc(p.Batteries, func(b plan.Battery) bool { return b.ID == battery }) || !endpoint.IsWebAddress(c.Account[battery]) {
			return t, false, refuse.Because("--account %s is not a battery of the plan with an address", battery).
				Hint("write it as --account %s=http://127.0.0.1:8001/", p.Batteries[0].ID)
		}
		t.Driver.Accounts = slices.DeleteFunc(t.Driver.Accounts, func(a endpoint.BatteryAccount) bool { return a.Battery == battery })
		t.Driver.Accounts = append(t.Driver.Accounts, endpoint.BatteryAccount{Battery: battery, URL: c.Account[battery]})
	}
	locked, err = study.Query(s, (*study.View).Locked)
	if err == nil && locked && !c.Yes && !interactive() {
		err = refuse.Because("teaching a locked plan ends in an amendment, and there is no terminal to confirm it at").Hint("add --yes")
	}
	return t, locked, err
}
