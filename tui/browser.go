package tui

import (
	"context"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// pageActions are a product's keys on Plan.
func pageActions(e env, product *plan.Product) []action {
	actions := []action{on("t", "teach its page", func(env) effect { return teachPage(e, product.ID) })}
	if product.Driver != nil && product.Driver.Kind == endpoint.Browser {
		actions = append(actions, on("s", "sign in", func(env) effect { return chooseAccount(e, product) }))
	}
	return actions
}

// teachPage asks what the window cannot, opens it, and puts what was taught into the plan.
func teachPage(e env, product string) effect {
	t, err := drive.TeachingOf(e.status.Plan, product)
	if err != nil {
		return complain(err)
	}
	t.Spare = t.Driver.URL
	ownPages := len(t.Driver.Accounts) > 0
	var accounts []endpoint.BatteryAccount
	for _, battery := range e.status.Plan.Batteries {
		accounts = append(accounts, endpoint.BatteryAccount{Battery: battery.ID, URL: t.Driver.PageOf(battery.ID)})
	}
	return ask("The chat page of "+product, func() effect {
		if t.Driver.Permission == "" {
			return all(pop, warn("Nothing was changed. Without permission, paste its replies on Capture."))
		}
		t.Spare = strings.TrimSpace(t.Spare)
		t.Driver.URL, t.Driver.Accounts = t.Spare, nil
		if ownPages {
			t.Driver.URL, t.Driver.Accounts = "", slices.Clone(accounts)
			for i := range accounts {
				t.Driver.Accounts[i].URL = strings.TrimSpace(accounts[i].URL)
			}
		}
		return all(notify(document.Plain, "A browser window opens. Follow the yellow panel in it."), takeLesson(e, t))
	}, func() []*huh.Group {
		grounds := []huh.Option[endpoint.Permission]{huh.NewOption("I may not, or I do not know", endpoint.Permission(""))}
		for _, ground := range endpoint.Permissions {
			grounds = append(grounds, huh.NewOption(sentence(ground.Meaning()), ground))
		}
		forbidden := func() bool { return t.Driver.Permission == "" }
		groups := []*huh.Group{
			huh.NewGroup(widget.Select("Why may you automate this page? The report says so.", &t.Driver.Permission, grounds...).
				Description(endpoint.TermsWarning)),
			huh.NewGroup(
				field("The address of a spare account's chat page", "It is sent three test messages, so no persona may use that account.", &t.Spare).
					Validate(validAddress),
				widget.Either("Where are the personas' accounts?", &ownPages,
					"At that address too: each signs in as someone else", "Each at an address of its own, as with SillyTavern"),
			).WithHideFunc(forbidden),
		}
		for i := range accounts {
			page := field("The chat page of "+accounts[i].Battery, "A fresh account. The address is published with the plan.", &accounts[i].URL)
			groups = append(groups, huh.NewGroup(page.Validate(validAddress)).WithHideFunc(func() bool { return forbidden() || !ownPages }))
		}
		return groups
	})
}

func takeLesson(e env, t drive.Teaching) effect {
	return freeKeysWithBar("Teaching, in the browser", func(study.Progress) (*drive.Lesson, error) {
		return drive.Teach(context.Background(), e.study, t)
	}, func(lesson *drive.Lesson) effect {
		saved := lesson.Document()
		saved.Say(document.Plain, "If the page asks to sign in, press s on this product for each persona.")
		return withEnv(func(e env) effect { return editPlan(e, lesson.Apply, all(succeed("Saved."), display("Taught, and saved in the plan", saved))) })
	})
}

func chooseAccount(e env, product *plan.Product) effect {
	var accounts []huh.Option[string]
	for _, battery := range e.status.Plan.Batteries {
		accounts = append(accounts, widget.Option(personaTitle(&battery), product.ID+"/"+battery.ID))
	}
	if product.Driver.URL != "" {
		accounts = append(accounts, widget.Option("The spare account, for teaching", product.ID))
	}
	var account string
	return askFor("Sign in to "+product.Name, func() effect { return all(pop, signIn(e, account)) },
		widget.Select("Which account?", &account, accounts...).Height(min(len(accounts), 10)+1))
}

func signIn(e env, account string) effect {
	return all(notify(document.Plain, "Sign in as %s in the window that opens, and then quit that browser. Send no message there.", account),
		freeKeysWithBar("Signing in, in the browser", func(study.Progress) (effect, error) {
			return all(succeed("The profile of %s is saved.", account), reload), drive.SignIn(context.Background(), e.study, account, "")
		}, itself))
}
