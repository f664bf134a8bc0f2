package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/audit/grade"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// gradeCells asks first where responses would leave this program.
func gradeCells(e env) effect {
	run := freeKeysWithBar("Grading", func(progress study.Progress) (grade.Outcome, error) {
		return grade.Run(context.Background(), e.study, progress)
	}, func(outcome grade.Outcome) effect {
		return all(receiptNotice(outcome.Summary(), outcome.Problems), reload)
	})
	grader := e.status.Plan.Grader
	if grader.Kind == plan.MatchGrader {
		return run
	}
	question := "Send " + words.Count(e.status.Review.Ungraded, "response") + " to " + grader.String() + " to be marked?"
	return confirm("Grade", document.Text(document.Plain, question), "grade", all(pop, run))
}

// secondLook offers the cells on which the machine differs by two points, if there are any.
func secondLook(e env, audited *report.Report) []action {
	wanted := map[string]bool{}
	for _, look := range audited.SecondLooks() {
		wanted[look.Cell] = true
	}
	if len(wanted) == 0 {
		return nil
	}
	return []action{on("L", "second look ("+words.Number(len(wanted))+")", func(env) effect {
		return browseCells(e, audited, "Second look", audited.Cells, func(cell *report.Cell) bool { return wanted[cell.ID] })
	})}
}

// graderForm chooses the machine that marks. Without reviewers, there must be one.
func graderForm(e env, step string, next effect) effect {
	current := currentPlan(e)
	was := *cmp.Or(current.Grader, &plan.Grader{})
	kind, url, model, keyEnv, command := was.Kind, was.URL, was.Model, was.KeyEnv, joinCommand(was.Command)
	options := []huh.Option[plan.GraderKind]{
		huh.NewOption("Match the expected words: no model, and no grasp of meaning", plan.MatchGrader),
		huh.NewOption("A model behind an OpenAI-compatible API", plan.OpenAIGrader),
		huh.NewOption("A program of your own", plan.CommandGrader),
	}
	role := "With no reviewers, its marks settle the cells: " + plan.ScreeningLabel + "."
	if len(current.Reviewers) > 0 {
		role = "Reviewers never see its marks. It points out settled cells for a second look."
		options = slices.Insert(options, 0, huh.NewOption("None", plan.GraderKind("")))
	} else {
		kind = cmp.Or(kind, plan.MatchGrader)
	}
	return ask("Grader"+step, func() effect {
		chosen := &plan.Grader{Kind: kind, Timeout: was.Timeout, Prompt: was.Prompt, KeyEnv: strings.TrimSpace(keyEnv)}
		switch kind {
		case plan.MatchGrader:
			chosen = &plan.Grader{Kind: kind}
		case plan.OpenAIGrader:
			chosen.URL, chosen.Model = strings.TrimSpace(url), strings.TrimSpace(model)
		case plan.CommandGrader:
			chosen.Command, _ = programCommand(command) // The field has checked it.
		default:
			chosen = nil
		}
		return editPlan(e, func(p *plan.Plan) { p.Grader = chosen }, next)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(huh.NewSelect[plan.GraderKind]().Title("Which machine marks the responses?").Description(role).
				Value(&kind).Options(options...)),
			huh.NewGroup(field("The service's address", "Such as http://localhost:8080.", &url).Validate(validAddress),
				needed("Model", "", &model)).
				WithHideFunc(func() bool { return kind != plan.OpenAIGrader }),
			huh.NewGroup(field("Command", `It reads each response with its key as JSON, and prints {"mark": 0, 1 or 2}.`, &command).
				Key(pathKey).Validate(validCommand)).
				WithHideFunc(func() bool { return kind != plan.CommandGrader }),
			huh.NewGroup(field("The environment variable that holds its key",
				"Optional: its name, such as JUDGE_KEY. Never the key itself: the plan is published.", &keyEnv).Validate(plan.CheckKeyEnv)).
				WithHideFunc(func() bool { return kind == "" || kind == plan.MatchGrader }),
		}
	})
}

// orGrader leads a draft that has just been left with nobody to mark it to the grader's form.
func orGrader(step string, next effect) effect {
	return withEnv(func(e env) effect {
		if p := currentPlan(e); len(p.Reviewers) == 0 && p.Grader == nil && p.HasAudit() {
			return graderForm(e, step, next)
		}
		if next == nil {
			return pointOutErrors
		}
		return next
	})
}
