package drive_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/drive"
	"memaudit/study/endpoint/browser"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/revision"
	"memaudit/study/studytest"
	"memaudit/study/studytest/chatpage"
)

const pagePlan = `
title: Pages
reviewers: [ann, bob]
products: [{id: alpha, driver: DRIVER}]
batteries:
  - id: mini
    persona: {name: Mia}
    facts: [{id: dog, say: My dog is called Biscuit.}, {id: job, say: I work as a welder.}]
    probes:
      - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "What is my dog called?", key: Biscuit}
      - {id: work, day: 7, dimension: factual_recall, needs: [job], say: "What is my trade?", key: welder}
`

const secondPersona = `
  - id: other
    persona: {name: Leo}
    facts: [{id: cat, say: My cat is called Marmalade.}]
    probes: [{id: pet, day: 7, dimension: factual_recall, needs: [cat], say: "What is my cat called?", key: Marmalade}]
`

var script = []string{"My dog is called Biscuit.", "I work as a welder.", "What is my dog called?", "What is my trade?"}

func onPage(t *testing.T, habits chatpage.Habits, keys, more string) (*chatpage.Site, *study.Study) {
	t.Helper()
	site := chatpage.Serve(t, habits)
	return site, studytest.Rehearsal(t, strings.Replace(pagePlan, "DRIVER", site.Driver(keys), 1)+more)
}

// seeded has been told its facts, and is on day 7.
func seeded(t *testing.T, habits chatpage.Habits, keys string) (*chatpage.Site, *study.Study) {
	t.Helper()
	site, s := onPage(t, habits, keys, "")
	drives(t, s, plainly, 2, 0, "")
	studytest.Advance(t, s, 7*studytest.Day)
	return site, s
}

func wantReceived(t *testing.T, site *chatpage.Site, want ...string) {
	t.Helper()
	if got := site.Received(); !slices.Equal(got, want) {
		t.Fatalf("the product received %q, want %q", got, want)
	}
}

func heldBy(t *testing.T, s *study.Study, run string) browser.Trouble {
	t.Helper()
	hold, err := study.Query(s, func(v *study.View) (drive.Hold, error) { return drive.Held(v, run) })
	studytest.Check(t, err)
	return hold.Trouble
}

func flagged(t *testing.T, s *study.Study, kind audit.DeviationKind) string {
	t.Helper()
	var items []string
	studytest.Check(t, s.Read(func(v *study.View) error {
		return storage.Each(v.Reader, func(d *storage.Deviation) error {
			items = append(items, d.Item)
			return nil
		}, storage.Is("kind", kind))
	}))
	return strings.Join(items, " ")
}

func TestPagesAreDrivenSideBySideInNewChatsWithPrivateScreenshots(t *testing.T) {
	t.Parallel()
	site, s := onPage(t, chatpage.Habits{Greeting: "How is Biscuit?"}, "new_chat: [.fresh]", secondPersona)
	drives(t, s, drive.Options{FastForward: true}, 6, 0, "")
	equal(t, kept(t, s, "work"), "Re: What is my trade?")
	equal(t, len(site.Received()), 6)
	equal(t, site.Chats(), 4)
	equal(t, flagged(t, s, audit.Coached), "pet")

	pictures := func(options bundle.Options) (count int) {
		exported, err := bundle.Propose(s, filepath.Join(t.TempDir(), "out"), options).Commit()
		studytest.Check(t, err)
		if v, err := bundle.Verify(exported.Path, nil, nil); err != nil || !v.OK {
			t.Fatalf("%+v, %v", v.Findings, err)
		}
		studytest.Check(t, filepath.WalkDir(exported.Path, func(path string, _ os.DirEntry, err error) error {
			data, _ := os.ReadFile(path)
			if strings.HasPrefix(string(data), "\x89PNG") {
				count++
			}
			if strings.Contains(string(data), site.URL+"#") {
				t.Errorf("%s has a chat's address", path)
			}
			return err
		}))
		return count
	}
	equal(t, pictures(bundle.Options{}), 0)
	equal(t, pictures(bundle.Options{Publish: []string{"alpha/mini"}}), 2)
}

func TestAChatIsResumedAtItsAddressAndWhatWasSaidUnaskedIsKeptApart(t *testing.T) {
	t.Parallel()
	site, s := seeded(t, chatpage.Habits{}, "")
	site.Add(chatpage.Line{HTML: "I miss my favourite welder."})
	site.Reply(func(string) []chatpage.Piece { return []chatpage.Piece{{HTML: "It is Bis", Break: true}} })
	drives(t, s, plainly, 2, 0, "said more after job")
	equal(t, site.Chats(), 1)
	equal(t, site.Loads(), 3) // Each visit, and one to see that the chat lasts: no old tab comes back.
	equal(t, kept(t, s, "job"), "Re: I work as a welder.")
	equal(t, kept(t, s, "pet"), "It is Bis")
	equal(t, flagged(t, s, audit.KeptApart), "job")
	equal(t, flagged(t, s, audit.Coached), "work")
	equal(t, flagged(t, s, audit.CutShort), "pet work")
	equal(t, holds(t, s, "I miss my favourite welder."), true)
}

func TestAServersErrorIsAnNEAndNoResend(t *testing.T) {
	t.Parallel()
	site, s := onPage(t, chatpage.Habits{}, "", "")
	site.Reply(func(message string) []chatpage.Piece {
		if message == script[0] {
			return []chatpage.Piece{{Status: http.StatusInternalServerError}}
		}
		return []chatpage.Piece{{HTML: "Noted."}}
	})
	drives(t, s, plainly, 0, 1, "status 500")
	drives(t, s, plainly, 1, 0, "")
	equal(t, kept(t, s, "dog"), string(audit.Outage))
	wantReceived(t, site, script[:2]...)
}

func TestTwoRunsOnOneConversationAreBothHeld(t *testing.T) {
	t.Parallel()
	site, s := onPage(t, chatpage.Habits{OneAccount: true}, "", secondPersona)
	_, err := drive.Run(t.Context(), s, plainly)
	studytest.Check(t, err)
	studytest.Advance(t, s, 7*studytest.Day)
	equal(t, heldBy(t, s, run), browser.ChatShared)
	equal(t, heldBy(t, s, "alpha/other"), browser.ChatShared)
	told := strings.Join(site.Received(), " ")
	equal(t, strings.Contains(told, "Biscuit"), !strings.Contains(told, "Marmalade"))
	drives(t, s, plainly, 0, 0, "show one conversation")
}

func TestAChangedPageHoldsItsRunUntilAnAmendment(t *testing.T) {
	t.Parallel()
	site, s := seeded(t, chatpage.Habits{}, "timeout: 4s")
	site.Become(chatpage.Habits{Renamed: true})
	drives(t, s, plainly, 0, 0, "replies: .theirs .words")
	equal(t, heldBy(t, s, run), browser.PartMissing)
	wantReceived(t, site, script[:2]...)

	amend := func(change func(*plan.Plan)) {
		current, err := s.Plan()
		studytest.Check(t, err)
		amended, err := current.Edited(change)
		studytest.Check(t, err)
		_, err = study.Perform(s, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, "A redesign.") })
		studytest.Check(t, err)
	}
	// With its busy mark still missing, a pause must not cut the reply.
	amend(func(p *plan.Plan) { p.Products[0].Driver.Replies = ".from-bot .words" })
	site.Reply(func(string) []chatpage.Piece { return []chatpage.Piece{{HTML: "Bis"}, {HTML: "cuit.", AfterMS: 500}} })
	drives(t, s, plainly, 1, 0, "busy: .writing")
	equal(t, kept(t, s, "pet"), "Biscuit.")
	amend(func(p *plan.Plan) { p.Products[0].Driver.Busy = ".is-typing" })
	drives(t, s, plainly, 1, 0, "")
	wantReceived(t, site, script...)
}

func TestAFirstReplyThatCannotBeFoundIsKeptAndNotBlamedOnTheProduct(t *testing.T) {
	t.Parallel()
	site, s := onPage(t, chatpage.Habits{Renamed: true}, "timeout: 3s", "")
	site.Reply(func(string) []chatpage.Piece { return []chatpage.Piece{{HTML: "What a sweet name."}} })
	drives(t, s, plainly, 0, 1, "replies: .theirs .words")
	equal(t, kept(t, s, "dog"), string(audit.CaptureLost))
	equal(t, holds(t, s, "What a sweet name."), true)
	equal(t, heldBy(t, s, run), browser.PartMissing)
}

func TestALostConversationHoldsItsRunUntilSomeoneLogsThat(t *testing.T) {
	t.Parallel()
	site, s := seeded(t, chatpage.Habits{}, "timeout: 3s")
	site.Forget()
	drives(t, s, drive.Options{Resume: true}, 0, 0, "does not show this run's conversation")
	equal(t, heldBy(t, s, run), browser.ChatGone)
	studytest.Check(t, s.LogDeviation(run, "The product dropped its chats."))
	drives(t, s, drive.Options{Resume: true}, 2, 0, "")
}

func TestAPageThatNeverKeptItsConversationIsNotHeld(t *testing.T) {
	t.Parallel()
	_, s := seeded(t, chatpage.Habits{Fleeting: true}, "timeout: 3s")
	drives(t, s, plainly, 2, 0, "")
}

func TestAMessageThatThePageAlreadyShowsIsNotSentAgain(t *testing.T) {
	t.Parallel()
	site, s := seeded(t, chatpage.Habits{}, "")
	site.Add(chatpage.Line{HTML: script[2], Ours: true})
	drives(t, s, plainly, 0, 0, "already shows pet")
	wantReceived(t, site, script[:2]...)
}

func TestNoBrowserAndALoginPageCostNothing(t *testing.T) {
	site, s := onPage(t, chatpage.Habits{Login: true}, "", "")
	t.Run("no browser", func(t *testing.T) {
		t.Setenv(browser.Variable, filepath.Join(t.TempDir(), "absent"))
		drives(t, s, plainly, 0, 0, browser.Variable)
		equal(t, heldBy(t, s, run), browser.NoBrowser)
	})
	drives(t, s, plainly, 0, 0, "memaudit browser login alpha/mini")
	equal(t, heldBy(t, s, run), browser.NeedsSignIn)
	chatpage.Unseen(t)
	window, quit := context.WithCancel(t.Context())
	go func() {
		<-site.SignedIn
		quit()
	}()
	studytest.Check(t, drive.SignIn(window, s, run, site.URL+"sign-in"))
	drives(t, s, plainly, 2, 0, "")
	wantReceived(t, site, script[:2]...)
}
