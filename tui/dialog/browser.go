package dialog

import (
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/audit/drive"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// ChatsField asks whether a product is to be asked in new chats.
func ChatsField(fresh *bool) huh.Field {
	return widget.Select(plan.ChatsQuestion, fresh,
		huh.NewOption("Yes: ask it in a new chat at each checkpoint", true),
		huh.NewOption("No: keep to one chat, which it can reread", false),
	).Description("Only new chats tell memory from rereading. But a product that never claimed to remember between chats would score 0 in them.")
}

// TeachPage asks what the window cannot, opens it, and puts what was taught into the plan.
func TeachPage(e shell.Env, product string) shell.Effect {
	t, err := drive.TeachingOf(e.Status.Plan, product)
	if err != nil {
		return shell.Complain(err)
	}
	t.Spare = t.Driver.URL
	ownPages := len(t.Driver.Accounts) > 0
	var accounts []endpoint.BatteryAccount
	for _, battery := range e.Status.Plan.Batteries {
		accounts = append(accounts, endpoint.BatteryAccount{Battery: battery.ID, URL: t.Driver.PageOf(battery.ID)})
	}
	return shell.Ask("The chat page of "+product, func() shell.Effect {
		if t.Driver.Permission == "" {
			return shell.All(shell.Pop, shell.Warn("Nothing was changed. Without permission, paste its replies on Capture."))
		}
		t.Spare = strings.TrimSpace(t.Spare)
		t.Driver.URL, t.Driver.Accounts = t.Spare, nil
		if ownPages {
			t.Driver.URL, t.Driver.Accounts = "", slices.Clone(accounts)
			for i := range accounts {
				t.Driver.Accounts[i].URL = strings.TrimSpace(accounts[i].URL)
			}
		}
		return shell.All(shell.Notify(document.Plain, "A browser window opens. Follow the yellow panel in it."), takeLesson(e, t))
	}, func() []*huh.Group {
		grounds := []huh.Option[endpoint.Permission]{huh.NewOption("I may not, or I do not know", endpoint.Permission(""))}
		for _, ground := range endpoint.Permissions {
			grounds = append(grounds, huh.NewOption(shell.Sentence(ground.Meaning()), ground))
		}
		forbidden := func() bool { return t.Driver.Permission == "" }
		groups := []*huh.Group{
			huh.NewGroup(widget.Select("Why may you automate this page? The report says so.", &t.Driver.Permission, grounds...).
				Description(endpoint.TermsWarning)),
			huh.NewGroup(
				shell.Field("The address of a spare account's chat page", "It is sent three test messages, so no persona may use that account.", &t.Spare).
					Validate(shell.ValidAddress),
				widget.Either("Where are the personas' accounts?", &ownPages,
					"At that address too: each signs in as someone else", "Each at an address of its own, as with SillyTavern"),
				ChatsField(&t.NewChats),
			).WithHideFunc(forbidden),
		}
		for i := range accounts {
			page := shell.Field("The chat page of "+accounts[i].Battery, "A fresh account. The address is published with the plan.", &accounts[i].URL)
			groups = append(groups, huh.NewGroup(page.Validate(shell.ValidAddress)).WithHideFunc(func() bool { return forbidden() || !ownPages }))
		}
		return groups
	})
}

func takeLesson(e shell.Env, t drive.Teaching) shell.Effect {
	return shell.FreeKeys("Teaching, in the browser", func(work *shell.Task) (*drive.Lesson, error) {
		return drive.Teach(work.UntilQuit(), e.Study, t)
	}, func(lesson *drive.Lesson) shell.Effect {
		saved := lesson.Document()
		saved.Say(document.Plain, "If the page asks to sign in, press s on this product for each persona.")
		return shell.WithEnv(func(e shell.Env) shell.Effect {
			return EditPlan(e, lesson.Apply, shell.All(shell.Succeed("Saved."), shell.Display("Taught, and saved in the plan", saved)))
		})
	})
}

// SignIn opens an account's page, after asking if that came with another study's plan.
func SignIn(e shell.Env, account string) shell.Effect {
	return shell.HoldKeys(func() (string, error) { return drive.UnacceptedPage(e.Study, e.Status.Plan, account) }, func(address string) shell.Effect {
		if address == "" {
			return signInAt(e, account, "")
		}
		question := document.Text(document.Warning, "The page "+address+" came with another study's plan. Open it?")
		return shell.Confirm("Sign in", question, "open it", shell.All(shell.Pop, signInAt(e, account, address)))
	})
}

func signInAt(e shell.Env, account, address string) shell.Effect {
	return shell.All(shell.Notify(document.Plain, "Sign in as %s in the window that opens, and then quit that browser. Send no message there.", account),
		shell.FreeKeys("Signing in, in the browser", func(t *shell.Task) (shell.Effect, error) {
			return shell.All(shell.Succeed("The profile of %s is saved.", account), shell.Reload), drive.SignIn(t.UntilQuit(), e.Study, account, address)
		}, shell.Itself))
}
