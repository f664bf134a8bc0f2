package records

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
)

func (b *builder) addOutcome(r *record, fault faultFunc) {
	index, known := b.tasks[r.text[taskID]]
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
	answers, observed := b.d.Strata[task.Stratum].Answers, r.text[observedAnswer]
	switch outcome := int16(findObserved(answers, observed, b.columns)); {
	case outcome < 0:
		fault(names[observedAnswer], "%q is not among the answers of task %q: %s", observed, task.ID, some(answers))
	case task.Outcome == forecast.Unresolved:
		task.Outcome, lines.outcome = outcome, int32(r.line)
	case task.Outcome == outcome:
		b.repeatedOutcomes.add(r.line)
	default:
		fault(names[observedAnswer], "task %q has a different outcome, %q, on line %d", task.ID, answers[task.Outcome], lines.outcome)
	}
}

// addHistory takes an outcome that nobody forecast.
func (b *builder) addHistory(r *record, fault faultFunc) {
	for _, f := range [...]field{participantID, taskType, resolutionTime} {
		if !r.given.has(f) {
			const needs = "as history it needs participant_id, task_type and resolution_time"
			fault(names[f], "is missing: nobody forecast task %q, and %s", r.text[taskID], needs)
			return
		}
	}
	answer := r.text[observedAnswer]
	if i := findObserved(r.space, answer, false); i >= 0 {
		answer = r.space[i]
	} else if len(r.space) > 0 {
		fault(names[observedAnswer], "%q is not in answer_space: %s", answer, some(r.space))
		return
	}
	headings := b.ofType[r.text[taskType]]
	if i := find(headings, answer, true); i >= 0 {
		answer = headings[i]
	}
	if numbers := b.numbersOfType[r.text[taskType]]; len(numbers) > 0 && !slices.Contains(numbers, answer) {
		switch same := table.SameNumber(numbers, answer); {
		case len(same) == 1:
			answer = numbers[same[0]]
		case len(same) > 1:
			fault(names[observedAnswer], "%q could be %q or %q; write it as the forecasts do", answer, numbers[same[0]], numbers[same[1]])
			return
		}
	}
	past := forecast.Past{
		Type: b.kept.keep(r.text[taskType]), Answer: b.kept.keep(answer),
		Target: b.target(r.text[participantID]), R: r.instant(resolutionTime),
	}
	index, known := b.past[r.text[taskID]]
	if !known {
		index, past.TaskID = b.past.add(r.text[taskID])
		b.d.History, b.pastLines = append(room(b.d.History, 1), past), append(b.pastLines, int32(r.line))
	}
	first := &b.d.History[index]
	if f := departure(&past, first); f != otherField {
		fault(names[f], "task %q has a different outcome on line %d", first.TaskID, b.pastLines[index])
		return
	}
	if known {
		b.repeatedOutcomes.add(r.line)
	}
	b.joinSeries(&first.Series, r, fault)
	b.joinZone(first.Target, r, fault)
}

// isNumber reports whether an answer starts as a number does.
func isNumber(answer string) bool { return answer != "" && (answer[0] == '-' || answer[0]-'0' <= 9) }

// departure is the first field in which two outcomes differ, or otherField.
func departure(a, b *forecast.Past) field {
	switch {
	case a.Target != b.Target:
		return participantID
	case a.Type != b.Type:
		return taskType
	case a.R != b.R:
		return resolutionTime
	case a.Answer != b.Answer:
		return observedAnswer
	}
	return otherField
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
