package records

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input/table"
)

func (b *builder) addOutcome(r *scan.Record, fault faultFunc) {
	index, known := b.tasks[r.Text[scan.TaskID]]
	if !known {
		b.addHistory(r, fault)
		return
	}
	if !b.agrees(index, r, false, fault) {
		return
	}
	task, lines := &b.d.Tasks[index], &b.taskLines[index]
	b.joinSeries(&task.Series, r, fault)
	b.joinZone(task.Target, r, fault)
	answers, observed := b.d.Strata[task.Stratum].Answers, r.Text[scan.ObservedAnswer]
	switch outcome := int16(findObserved(answers, observed, b.columns)); {
	case outcome < 0:
		fault(scan.Names[scan.ObservedAnswer], "%q is not among the answers of task %q: %s", observed, task.ID, some(answers))
	case task.Outcome == forecast.Unresolved:
		task.Outcome, lines.outcome = outcome, int32(r.Line)
	case task.Outcome == outcome:
		b.repeatedOutcomes.add(r.Line)
	default:
		fault(scan.Names[scan.ObservedAnswer], "task %q has a different outcome, %q, on line %d",
			task.ID, answers[task.Outcome], lines.outcome)
	}
}

// addHistory takes an outcome that nobody forecast.
func (b *builder) addHistory(r *scan.Record, fault faultFunc) {
	for _, f := range [...]scan.Field{scan.ParticipantID, scan.TaskType, scan.ResolutionTime} {
		if !r.Given.Has(f) {
			const needs = "as history it needs participant_id, task_type and resolution_time"
			fault(scan.Names[f], "is missing: nobody forecast task %q, and %s", r.Text[scan.TaskID], needs)
			return
		}
	}
	answer := r.Text[scan.ObservedAnswer]
	if i := findObserved(r.Space, answer, false); i >= 0 {
		answer = r.Space[i]
	} else if len(r.Space) > 0 {
		fault(scan.Names[scan.ObservedAnswer], "%q is not in answer_space: %s", answer, some(r.Space))
		return
	}
	headings := b.ofType[r.Text[scan.TaskType]]
	if i := find(headings, answer, true); i >= 0 {
		answer = headings[i]
	}
	if numbers := b.numbersOfType[r.Text[scan.TaskType]]; len(numbers) > 0 && !slices.Contains(numbers, answer) {
		switch same := table.SameNumber(numbers, answer); {
		case len(same) == 1:
			answer = numbers[same[0]]
		case len(same) > 1:
			fault(scan.Names[scan.ObservedAnswer], "%q could be %q or %q; write it as the forecasts do",
				answer, numbers[same[0]], numbers[same[1]])
			return
		}
	}
	past := forecast.Past{
		Type: b.kept.keep(r.Text[scan.TaskType]), Answer: b.kept.keep(answer),
		Target: b.target(r.Text[scan.ParticipantID]), R: r.Instant(scan.ResolutionTime),
	}
	index, known := b.past[r.Text[scan.TaskID]]
	if !known {
		index, past.TaskID = b.past.add(r.Text[scan.TaskID])
		b.d.History, b.pastLines = append(room(b.d.History, 1), past), append(b.pastLines, int32(r.Line))
	}
	first := &b.d.History[index]
	if f := departure(&past, first); f != scan.OtherField {
		fault(scan.Names[f], "task %q has a different outcome on line %d", first.TaskID, b.pastLines[index])
		return
	}
	if known {
		b.repeatedOutcomes.add(r.Line)
	}
	b.joinSeries(&first.Series, r, fault)
	b.joinZone(first.Target, r, fault)
}

// isNumber reports whether an answer starts as a number does.
func isNumber(answer string) bool { return answer != "" && (answer[0] == '-' || answer[0]-'0' <= 9) }

// departure is the first field in which two outcomes differ, or scan.OtherField.
func departure(a, b *forecast.Past) scan.Field {
	switch {
	case a.Target != b.Target:
		return scan.ParticipantID
	case a.Type != b.Type:
		return scan.TaskType
	case a.R != b.R:
		return scan.ResolutionTime
	case a.Answer != b.Answer:
		return scan.ObservedAnswer
	}
	return scan.OtherField
}

// some lists enough answers to show a misspelling.
func some(answers []string) string {
	const shown = 10
	var listed []string
	for _, answer := range answers[:min(len(answers), shown)] {
		listed = append(listed, fmt.Sprintf("%q", answer))
	}
	if len(answers) > shown {
		listed = append(listed, fmt.Sprintf("and %d more", len(answers)-shown))
	}
	return strings.Join(listed, ", ")
}
