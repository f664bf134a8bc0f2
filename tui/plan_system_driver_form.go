package tui

import (
	"cmp"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/tui/widget"
)

// systemDriverForm says how a system is asked for its forecasts, so that nobody need load them from files.
func systemDriverForm(e env, system plan.System) effect {
	var driver plan.SystemDriver
	if system.Driver != nil {
		driver = *system.Driver
	}
	shown := joinCommand(driver.Command)
	command, atOnce := shown, ""
	if driver.Concurrency > 0 {
		atOnce = strconv.Itoa(driver.Concurrency)
	}
	unless := func(kind plan.DriverKind) func() bool { return func() bool { return driver.Kind != kind } }
	return ask("How "+system.ID+" is asked", func() effect {
		chosen, edited := driver, system
		chosen.Concurrency, _ = strconv.Atoi(strings.TrimSpace(atOnce)) // Empty is 0, the default.
		edited.Driver = &chosen
		switch driver.Kind {
		case plan.OpenAI:
			chosen.URL, chosen.KeyEnv, chosen.Command = strings.TrimSpace(driver.URL), strings.TrimSpace(driver.KeyEnv), nil
			edited.Model = strings.TrimSpace(system.Model)
		case plan.Command:
			chosen.URL, chosen.KeyEnv, chosen.Prompt = "", "", ""
			if command != shown {
				chosen.Command, _ = programCommand(command) // The field has checked it.
			}
		default:
			edited.Driver = nil
		}
		return editPlan(e, func(p *plan.Plan) { p.Forecasting.PutSystem(system.ID, edited) }, nil)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(widget.Select("Where do its forecasts come from?", &driver.Kind,
				huh.NewOption("Files that you load by hand", plan.DriverKind("")),
				huh.NewOption("A chat model behind an OpenAI-compatible API", plan.OpenAI),
				huh.NewOption("A program of your own", plan.Command),
			).Description("A model or a program is asked each day, in every arm, and its answers are sealed.")),
			huh.NewGroup(
				field("The service's address", "People's evidence is sent there. One on this machine keeps it private.", &driver.URL).
					Validate(validAddress),
				needed("The model", "By the name that the service knows.", &system.Model),
				field("The environment variable that holds its key",
					"Its name, if it needs one. Never the key itself: the plan is published.", &driver.KeyEnv).Validate(plan.CheckKeyEnv),
			).WithHideFunc(unless(plan.OpenAI)),
			huh.NewGroup(field("Command", "It reads each request and prints its forecast, as memaudit forecast example does. "+
				"Put double quotes around a part that holds a space. The command is published with the plan.", &command).
				Key(pathKey).Validate(validCommand),
			).WithHideFunc(unless(plan.Command)),
			huh.NewGroup(field("Requests at once", "Optional. Raise it if the arms are not all answered within the time to seal.", &atOnce).
				Validate(func(text string) error { return wholeNumber(cmp.Or(strings.TrimSpace(text), "1")) }),
			).WithHideFunc(func() bool { return driver.Kind == "" }),
		}
	})
}
