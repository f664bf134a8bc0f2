package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// endpointForm asks how something is reached. The role's table says which kinds it offers, and what each is asked.
type endpointForm struct {
	role endpoint.Role
	// folder is where a command will run.
	folder string
	// was may be nil.
	was *endpoint.Endpoint
	// question and about head the choice of kind; none names the choice of no endpoint, and is empty where there must be one.
	question, about, none string
	// detour names a last choice that another form goes on with. It is handed over as an endpoint of the kind elsewhere.
	detour string
	// aboutURL and aboutCommand explain those two fields.
	aboutURL, aboutCommand string
	// model, if set, is where the plan keeps the model of a role whose endpoint does not.
	model *string
	// batteries each get an account, in a role that has accounts.
	batteries []plan.Battery
}

const elsewhere endpoint.Kind = "elsewhere"

// ask hands save the endpoint as chosen, or nil for none.
func (f endpointForm) ask(title string, save func(*endpoint.Endpoint) shell.Effect) shell.Effect {
	was := *cmp.Or(f.was, &endpoint.Endpoint{})
	kind := was.Kind
	var options []huh.Option[endpoint.Kind]
	if f.none != "" {
		options = append(options, huh.NewOption(f.none, endpoint.Kind("")))
	} else {
		kind = cmp.Or(kind, f.role.Ways()[0].Kind)
	}
	drafts := map[endpoint.Kind]*endpointDraft{}
	for _, way := range f.role.Ways() {
		options = append(options, huh.NewOption(way.Label, way.Kind))
		drafts[way.Kind] = f.draft(way, was)
	}
	if f.detour != "" {
		options = append(options, huh.NewOption(f.detour, elsewhere))
	}
	return shell.Ask(title, func() shell.Effect {
		switch kind {
		case "":
			return save(nil)
		case elsewhere:
			return save(&endpoint.Endpoint{Kind: elsewhere})
		}
		return save(drafts[kind].finished())
	}, func() []*huh.Group {
		groups := []*huh.Group{huh.NewGroup(widget.Select(f.question, &kind, options...).Description(f.about))}
		for _, way := range f.role.Ways() {
			for _, page := range f.pages(drafts[way.Kind]) {
				groups = append(groups, huh.NewGroup(page...).WithHideFunc(func() bool { return kind != way.Kind }))
			}
		}
		return groups
	})
}

// endpointDraft is what has been typed for one kind. It starts as a copy, so that keys without a field are kept.
type endpointDraft struct {
	*endpoint.Endpoint
	way             endpoint.Way
	command, atOnce string
	// accounts is empty where they are not asked for.
	accounts []endpoint.BatteryAccount
}

func (f endpointForm) draft(way endpoint.Way, was endpoint.Endpoint) *endpointDraft {
	was.History = cmp.Or(was.History, endpoint.AllHistory)
	was.NeedsIDs = was.NeedsIDs && was.Kind == way.Kind
	d := &endpointDraft{Endpoint: way.Adopt(was), way: way, command: shell.JoinCommand(was.Command)}
	if d.Concurrency > 0 {
		d.atOnce = strconv.Itoa(d.Concurrency)
	}
	for _, battery := range f.batteries {
		d.accounts = append(d.accounts, endpoint.BatteryAccount{Battery: battery.ID, Account: d.AccountFor(battery.ID)})
	}
	hasIDs := d.NeedsIDs || slices.ContainsFunc(d.accounts, func(a endpoint.BatteryAccount) bool { return a.ID != "" })
	// Most programs know their own accounts.
	if !way.Takes(endpoint.FieldAccounts) || way.Takes(endpoint.FieldCommand) && !hasIDs {
		d.accounts = nil
	}
	return d
}

func (f endpointForm) pages(d *endpointDraft) [][]huh.Field {
	if d.Kind == endpoint.Browser {
		return nil // Teaching asks for all of it.
	}
	takes := d.way.Takes
	var reach, memory, pace []huh.Field
	if takes(endpoint.FieldCommand) {
		about := f.aboutCommand + " Put double quotes around a part that holds a space. The command is published with the plan."
		reach = append(reach, shell.Field("Command", about, &d.command).Key(shell.PathKey).
			Validate(func(typed string) error { return shell.ValidCommand(f.folder, typed) }))
	}
	if takes(endpoint.FieldURL) {
		reach = append(reach, shell.Field("The service's address", f.aboutURL, &d.URL).Validate(shell.ValidAddress))
	}
	if takes(endpoint.FieldModel) || f.model != nil && d.Kind == endpoint.OpenAI {
		reach = append(reach, shell.Needed("The model", "By the name that the service knows.", cmp.Or(f.model, &d.Model)))
	}
	if takes(endpoint.FieldKeyEnv) && !takes(endpoint.FieldAccounts) {
		reach = append(reach, keyEnvField("Its name, if it needs one.", &d.KeyEnv))
	}
	if takes(endpoint.FieldHistory) {
		memory = append(memory, widget.Select("What is it shown with each message?", &d.History,
			huh.NewOption("All of the run so far: the ceiling", endpoint.AllHistory),
			huh.NewOption("Nothing: the guessing floor, or a server with its own memory", endpoint.NoHistory)))
	}
	if takes(endpoint.FieldSendUser) {
		memory = append(memory, widget.Either("Name each account as its user, for a server with its own memory?", &d.SendUser, "No", "Yes"))
	}
	if takes(endpoint.FieldConcurrency) {
		pace = append(pace, shell.Field("Requests at once", "Optional. Raise it if the answers do not all come in time.", &d.atOnce).
			Validate(func(text string) error { return shell.WholeNumber(cmp.Or(strings.TrimSpace(text), "1")) }))
	}
	pages := [][]huh.Field{reach, memory, pace}
	for i := range d.accounts {
		account := &d.accounts[i]
		pages = append(pages, []huh.Field{
			shell.Field("The companion's id, for "+account.Battery, "Each persona needs a fresh one. OpenAI-compatible APIs have none.", &account.ID),
			keyEnvField("Its name, such as ALPHA_KEY.", &account.KeyEnv),
		})
	}
	return slices.DeleteFunc(pages, func(page []huh.Field) bool { return len(page) == 0 })
}

func keyEnvField(about string, name *string) huh.Field {
	return shell.Field("The environment variable that holds its key", about+" Never the key itself: the plan is published.", name).
		Validate(endpoint.CheckKeyEnv)
}

func (d *endpointDraft) finished() *endpoint.Endpoint {
	e := *d.Endpoint
	e.URL, e.Model = strings.TrimSpace(e.URL), strings.TrimSpace(e.Model)
	e.Concurrency, _ = strconv.Atoi(strings.TrimSpace(d.atOnce)) // Empty is 0, the default.
	if d.command != shell.JoinCommand(e.Command) {
		e.Command, _ = shell.ProgramCommand(d.command) // The field has checked it.
	}
	if len(d.accounts) > 0 {
		// Each account now holds what they shared.
		e.Account, e.Accounts = endpoint.Account{}, slices.Clone(d.accounts)
		for i := range e.Accounts {
			e.Accounts[i].ID = strings.TrimSpace(e.Accounts[i].ID)
		}
	}
	return d.way.Adopt(e)
}

// driverForm says how a product is reached, so that nobody need paste its replies.
func driverForm(e shell.Env, index int) shell.Effect {
	product := e.Status.Plan.Products[index]
	was := product.Driver
	if product.Layer != nil {
		was = &endpoint.Endpoint{Kind: elsewhere}
	}
	return endpointForm{
		role: endpoint.Product, folder: e.Study.Folder(), was: was, batteries: e.Status.Plan.Batteries,
		question: "How are its messages sent?", none: "By hand", detour: "It is a memory layer: a store with add and search, and no chat",
		about:        "With a driver, Today sends what is due and records the replies.",
		aboutURL:     "From its own documentation, such as https://api.example.org.",
		aboutCommand: `It runs on this machine for each message, reads {"message": …} and prints {"response": …}.`,
	}.ask("The driver of "+product.Name, func(chosen *endpoint.Endpoint) shell.Effect {
		switch cmp.Or(chosen, &endpoint.Endpoint{}).Kind {
		case endpoint.Browser:
			return shell.All(shell.Pop, dialog.TeachPage(e, product.ID))
		case elsewhere:
			return shell.All(shell.Pop, layerForm(e, index, product.Layer))
		}
		return dialog.EditPlan(e, func(p *plan.Plan) { p.SetDriver(index, chosen) },
			shell.All(chatsNotice(product, chosen), shell.WithEnv(dialog.PointOutErrors)))
	})
}

// chatsNotice tells of a change of driver that takes the choice of chats away, or gives it back.
func chatsNotice(was plan.Product, driver *endpoint.Endpoint) shell.Effect {
	switch canChoose := (&plan.Product{Driver: driver}).CanChooseChats(); {
	case was.InNewChats() && !canChoose:
		return shell.Warn("This driver cannot open a new chat, so %s is now asked, and reported, within one.", was.Name)
	case !was.InNewChats() && !was.CanChooseChats() && canChoose:
		return shell.Warn("%s is still asked within one chat. If it claims to remember between chats, press Enter and say so.", was.Name)
	}
	return nil
}

// systemDriverForm says how a system is asked for its forecasts, so that nobody need load them from files.
func systemDriverForm(e shell.Env, system plan.System) shell.Effect {
	return endpointForm{
		role: endpoint.Forecaster, folder: e.Study.Folder(), was: system.Driver, model: &system.Model,
		question: "Where do its forecasts come from?", none: "Files that you load by hand",
		about:        "A model or a program is asked each day, in every arm, and its answers are sealed.",
		aboutURL:     "People's evidence is sent there. One on this machine keeps it private.",
		aboutCommand: "It reads each request and prints its forecast, as memaudit forecast example does.",
	}.ask("How "+system.ID+" is asked", func(chosen *endpoint.Endpoint) shell.Effect {
		system.Driver, system.Model = chosen, strings.TrimSpace(system.Model)
		return dialog.EditPlan(e, func(p *plan.Plan) { p.Forecasting.PutSystem(system.ID, system) }, nil)
	})
}

// graderForm chooses the machine that marks. Without reviewers, there must be one.
func graderForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	current := dialog.CurrentPlan(e)
	form := endpointForm{
		role: endpoint.Grader, folder: e.Study.Folder(), was: current.Grader,
		question:     "Which machine marks the responses?",
		about:        "With no reviewers, its marks settle the cells: " + plan.ScreeningLabel + ".",
		aboutURL:     "Such as http://localhost:8080.",
		aboutCommand: `It reads each response with its key as JSON, and prints {"mark": 0, 1 or 2}.`,
	}
	if current.Sampled() {
		form.about = "It marks every response, and the reviewers' sample corrects it. They never see its marks."
	} else if len(current.Reviewers) > 0 {
		form.none, form.about = "None", "Reviewers never see its marks. It points out settled cells for a second look."
	}
	return form.ask("Grader"+step, func(chosen *endpoint.Endpoint) shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) { p.Grader = chosen }, next)
	})
}

func chooseAccount(e shell.Env, product *plan.Product) shell.Effect {
	var accounts []huh.Option[string]
	for _, battery := range e.Status.Plan.Batteries {
		accounts = append(accounts, widget.Option(personaTitle(&battery), product.ID+"/"+battery.ID))
	}
	if product.Driver.URL != "" {
		accounts = append(accounts, widget.Option("The spare account, for teaching", product.ID))
	}
	var account string
	return shell.AskFor("Sign in to "+product.Name, func() shell.Effect { return shell.All(shell.Pop, dialog.SignIn(e, account)) },
		widget.Select("Which account?", &account, accounts...).Height(min(len(accounts), 10)+1))
}
