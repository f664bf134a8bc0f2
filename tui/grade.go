package tui

import (
	"context"

	"memaudit/study"
	"memaudit/study/audit/grade"
	"memaudit/study/audit/report"
	"memaudit/study/endpoint"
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
	if grader.Kind == endpoint.Match {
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
