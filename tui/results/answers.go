package results

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// answers shows one question with every product's answer and mark.
type answers struct {
	products []report.Product
	// questions are battery/probe.
	questions []string
	at        int
	question  document.Document
	// columns are for a wide window and stacked for a narrow one.
	columns []*widget.Pager
	stacked widget.Pager
}

func questionOf(cell string) string {
	_, question, _ := strings.Cut(cell, "/")
	return question
}

// compareAnswers opens at the question of a cell, or else at the first.
func compareAnswers(e shell.Env, audited *report.Report, cell string) shell.Effect {
	a := &answers{products: audited.Products}
	for _, first := range audited.Cells[:len(audited.Cells)/len(audited.Products)] {
		a.questions = append(a.questions, questionOf(first.ID))
	}
	return a.load(e, max(slices.Index(a.questions, questionOf(cell)), 0), shell.Push(a))
}

func (a *answers) load(e shell.Env, at int, then shell.Effect) shell.Effect {
	cells := make([]string, len(a.products))
	for i, product := range a.products {
		cells[i] = product.ID + "/" + a.questions[at]
	}
	return shell.HoldKeys(func() ([]*capture.Detail, error) { return capture.DetailsOf(e.Study, cells) }, func(details []*capture.Detail) shell.Effect {
		a.at = at
		a.show(details)
		return then
	})
}

func (a *answers) show(details []*capture.Detail) {
	first := details[0]
	a.question = document.Document{document.Fields{
		{Label: "Asked", Value: first.Prompt, Tone: document.Strong}, {Label: "Key", Value: first.Key},
		{Label: "Tests", Value: words.Spaced(first.Dimension) + ", " + audit.DayName(first.Day)},
	}}
	a.columns = make([]*widget.Pager, len(details))
	stacked := slices.Clone(a.question)
	for i, detail := range details {
		answer := document.Text(document.Faint, "No mark yet.")
		if detail.Mark != "" {
			standing := report.Standing(audit.Outcome{Mark: detail.Mark, Cause: detail.Cause})
			answer = document.Text(document.Strong, "Mark "+standing+": "+detail.Mark.Name())
		}
		if detail.Prompt != first.Prompt {
			answer.Say(document.Warning, "It was asked in other words: %s", detail.Prompt)
		}
		if detail.Response == nil {
			answer.Say(document.Faint, "No response.")
		} else {
			answer.Add(document.Quote(detail.Text()))
		}
		a.columns[i] = &widget.Pager{Document: answer}
		stacked.Add(document.Subheading(a.products[i].Label()))
		stacked.Add(answer...)
	}
	a.stacked.Show(stacked)
}

// header is the question's panel, or nil where the answers must be stacked.
func (a *answers) header(e shell.Env) []string {
	const narrowestColumn = 30
	height := len(e.Inside().Render(a.question)) + widget.PanelHeight
	if e.Width/len(a.products) < narrowestColumn || height > e.Height/2 {
		return nil
	}
	return e.WithHeight(height).Page(a.title(), a.question)
}

func (a *answers) title() string {
	return fmt.Sprintf("Question %d of %d: %s", a.at+1, len(a.questions), a.questions[a.at])
}

func (a *answers) Actions(e shell.Env) []shell.Action {
	turn := func(by int) func(shell.Env) shell.Effect {
		return func(e shell.Env) shell.Effect { return a.load(e, (a.at+by+len(a.questions))%len(a.questions), nil) }
	}
	actions := []shell.Action{shell.On("right l tab", "other questions", turn(1)).ShownAs("←→"), shell.On("left h shift+tab", "", turn(-1))}
	if a.header(e) == nil {
		return append(actions, shell.ScrollKeys(true, &a.stacked)...)
	}
	return append(actions, shell.ScrollKeys(true, a.columns...)...)
}

func (a *answers) View(e shell.Env) []string {
	header := a.header(e)
	if header == nil {
		return a.stacked.Panel(e.Area, a.title())
	}
	count := len(a.columns)
	body := make([]string, e.Height-len(header))
	for i := range a.columns {
		width := (i+1)*e.Width/count - i*e.Width/count
		body = widget.Beside(body, a.columns[i].Panel(e.Sized(width, len(body)), a.products[i].Label()))
	}
	return append(header, body...)
}

// searchAnswers lists the cells and facts whose prompt or response holds some words.
func searchAnswers(e shell.Env, audited *report.Report) shell.Effect {
	return shell.AskText("Search", "Which words?", "Finds the prompts and responses that hold them all, in any letter case.",
		func(query string) shell.Effect {
			search := func(*shell.Task) ([]report.Cell, error) {
				found, err := gather.Search(e.Study, query)
				cells := slices.Concat(audited.Cells, audited.Facts())
				return slices.DeleteFunc(cells, func(cell report.Cell) bool { return !found[cell.ID] }), err
			}
			return shell.All(shell.Pop, shell.FreeKeys("Searching", search, func(cells []report.Cell) shell.Effect {
				if len(cells) == 0 {
					return shell.Warn("No prompt or response holds “%s”.", query)
				}
				return browseCells(e, audited, fmt.Sprintf("%d with “%s”", len(cells), query), cells,
					func(*report.Cell) bool { return true })
			}))
		})
}
