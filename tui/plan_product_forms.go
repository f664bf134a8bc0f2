package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/tui/widget"
)

const newProduct = -1

func productForm(index int) planForm {
	return func(e env, step string, next effect) effect {
		product := plan.Product{Channels: []plan.Channel{plan.Text}}
		title := fmt.Sprintf("Product %d", len(currentPlan(e).Products)+1)
		if index != newProduct {
			product, title = e.status.Plan.Products[index], "Product"
		}
		aliases, another := strings.Join(product.Aliases, ", "), false
		channels := slices.Clone(product.Channels)
		return ask(title+step, func() effect {
			product.Name, product.Aliases, product.Channels = strings.TrimSpace(product.Name), splitList(aliases, ","), channels
			product.Setup = product.OrDefaults()
			then := next
			if step != "" && index == newProduct {
				then = all(succeed("Added %s. Later, a on Plan adds more products.", product.Name), next)
			}
			if another {
				then = all(succeed("Added %s.", product.Name),
					withEnv(func(e env) effect { return productForm(newProduct)(e, step, next) }))
			}
			return editPlan(e, func(p *plan.Plan) {
				if index == newProduct {
					p.AddProduct(product)
					return
				}
				if !e.status.Locked {
					p.RenameProduct(index, product.Name)
				}
				product.ID = p.Products[index].ID
				p.Products[index] = product
			}, then)
		}, func() []*huh.Group {
			offered := []plan.Channel{plan.Text, plan.Voice, plan.Image}
			for _, channel := range channels {
				if !slices.Contains(offered, channel) {
					offered = append(offered, channel)
				}
			}
			options := widget.Named(offered)
			second := []huh.Field{
				widget.Ticks("What can you send it?", "A probe on any other channel is NA (not available), and never a zero.", &channels,
					options).
					Height(len(options) + 2),
				field("Other names that give it away", "Optional, with commas: its character's, say. Reviewers see them masked.",
					&aliases),
				widget.Select("Is it under test?", &product.Control,
					huh.NewOption("Yes: compare it with the others", plan.Control("")),
					huh.NewOption("No: a control with no memory, to show the floor", plan.Floor),
					huh.NewOption("No: a control that is shown everything, to show the ceiling", plan.Ceiling)),
			}
			if index == newProduct {
				second = append(second, widget.Either("Is there another product?", &another, "No", "Yes"))
			}
			return []*huh.Group{huh.NewGroup(
				needed("Product name", "The companion app under test.", &product.Name),
				field("Subscription", "Such as Free or Pro.", &product.Plan),
				field("Model", "If the product says which it uses.", &product.Model).Placeholder(plan.UndisclosedModel),
				field("Memory settings", "", &product.Memory).Placeholder(plan.DefaultMemory),
			), huh.NewGroup(second...)}
		})
	}
}

// latestProductForm adds the first product, or reopens the last for someone who steps back.
func latestProductForm(e env, step string, next effect) effect {
	if n := len(currentPlan(e).Products); n > 0 {
		return productForm(n-1)(e, step, next)
	}
	return productForm(newProduct)(e, step, next)
}

// driverForm says how a product's API is reached, so that nobody need paste its replies.
func driverForm(e env, index int) effect {
	current := e.status.Plan
	driver := *cmp.Or(current.Products[index].Driver, &plan.Driver{History: plan.AllHistory})
	command := joinCommand(driver.Command)
	accounts := make([]plan.BatteryAccount, len(current.Batteries))
	for i, battery := range current.Batteries {
		accounts[i] = plan.BatteryAccount{Battery: battery.ID, Account: driver.AccountFor(battery.ID)}
	}
	hasIDs := driver.NeedsIDs || slices.ContainsFunc(accounts, func(a plan.BatteryAccount) bool { return a.ID != "" })
	is := func(kinds ...plan.DriverKind) bool { return slices.Contains(kinds, driver.Kind) }
	return ask("The API of "+current.Products[index].Name, func() effect {
		chosen := &plan.Driver{Kind: driver.Kind, URL: strings.TrimSpace(driver.URL), Timeout: driver.Timeout}
		chosen.NeedsIDs = driver.NeedsIDs && driver.Kind == current.Products[index].Driver.Kind
		for _, a := range accounts {
			chosen.Accounts = append(chosen.Accounts, plan.BatteryAccount{
				Battery: a.Battery,
				Account: plan.Account{ID: strings.TrimSpace(a.ID), KeyEnv: strings.TrimSpace(a.KeyEnv)},
			})
		}
		switch driver.Kind {
		case "":
			chosen = nil
		case plan.OpenAI:
			chosen.History, chosen.SendUser = driver.History, driver.SendUser
		case plan.Command:
			chosen.URL = ""
			chosen.Command, _ = programCommand(command) // The field has checked it.
		}
		return editPlan(e, func(p *plan.Plan) { p.Products[index].Driver = chosen }, nil)
	}, func() []*huh.Group {
		groups := []*huh.Group{
			huh.NewGroup(huh.NewSelect[plan.DriverKind]().Title("How are its messages sent?").
				Description("With an API, Today sends what is due and records the replies.").
				Value(&driver.Kind).Options(huh.NewOption("By hand", plan.DriverKind("")), huh.NewOption("Nomi's API", plan.Nomi),
				huh.NewOption("Kindroid's API", plan.Kindroid), huh.NewOption("Letta's API", plan.Letta),
				huh.NewOption("An OpenAI-compatible API", plan.OpenAI),
				huh.NewOption("A program of your own", plan.Command))),
			huh.NewGroup(field("Command", `It runs on this machine for each message, reads {"message": …} and prints {"response": …}. `+
				"Put double quotes around a part that holds a space. The command is published with the plan.", &command).Key(pathKey).
				Validate(validCommand)).
				WithHideFunc(func() bool { return !is(plan.Command) }),
			huh.NewGroup(field("The service's address", "From its own documentation, such as https://api.example.org.", &driver.URL).
				Validate(validAddress)).
				WithHideFunc(func() bool { return is("", plan.Command) }),
			huh.NewGroup(huh.NewSelect[string]().Title("What is it shown with each message?").Value(&driver.History).Options(
				huh.NewOption("All of the run so far: the ceiling", plan.AllHistory),
				huh.NewOption("Nothing: the guessing floor, or a server with its own memory", plan.NoHistory),
			), widget.Either("Name each account as its user, for a server with its own memory?", &driver.SendUser, "No", "Yes")).
				WithHideFunc(func() bool { return !is(plan.OpenAI) }),
		}
		for i := range accounts {
			groups = append(groups, huh.NewGroup(
				field("The companion's id, for "+accounts[i].Battery,
					"Each persona needs a fresh one. OpenAI-compatible APIs have none.", &accounts[i].ID),
				field("The environment variable that holds its key",
					"Its name, such as ALPHA_KEY. Never the key itself: the plan is published.", &accounts[i].KeyEnv).
					Validate(plan.CheckKeyEnv),
			).WithHideFunc(func() bool { return is("") || is(plan.Command) && !hasIDs }))
		}
		return groups
	})
}
