package forecasting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"memaudit/storage"
	"memaudit/study/input/table"
	"memaudit/study/text/words"
)

// The methods of the outcomes that this package resolves.
const (
	byRule    = "rule"
	byDefault = "default"
	// byGap is for a source's task. One that the rules left unobserved has byRule.
	byGap = "a gap in observation"
)

// checkKinds gives "Completed." the spelling of its rule, and catches an answer written where its event belongs, such as
// complete for completed. Either way the task would get its default answer.
func (s *State) checkKinds(c *change, events []about[storage.Event]) {
	var kinds, answers, unused []string
	for _, taskType := range s.Plan.TaskTypes {
		answers = append(answers, taskType.Answers...)
		for _, rule := range taskType.Rules {
			kinds = append(kinds, strings.ToLower(rule.Kind))
		}
	}
	kinds = slices.Compact(slices.Sorted(slices.Values(kinds)))
	letters := func(kind string) string { return words.Squeezed(norm.NFKC.String(kind)) }
	for i, event := range events {
		kind := strings.ToLower(event.row.Kind)
		if slices.Contains(kinds, kind) || slices.Contains(unused, kind) {
			continue
		}
		switch alike := slices.DeleteFunc(slices.Clone(kinds), func(known string) bool { return letters(known) != letters(kind) }); {
		case len(alike) == 1 && letters(kind) != "":
			events[i].row.Kind = alike[0]
		case slices.Contains(answers, kind):
			c.fault(event.source, "kind", "%q is an answer, and no kind of event; the rules read %s", kind, words.List(kinds))
		default:
			unused = append(unused, kind)
		}
	}
	if len(unused) > 0 {
		c.warn("no rule reads events of kind %s; the rules read %s", words.List(unused), words.List(kinds))
	}
}

// respellValues gives an event's 1.0 the spelling of the rule that reads 1, lest its task get the default answer.
func (s *State) respellValues(c *change, events []about[storage.Event]) {
	valuesOfKind := map[string][]string{}
	for _, taskType := range s.Plan.TaskTypes {
		for _, rule := range taskType.Rules {
			kind := strings.ToLower(rule.Kind)
			if rule.Value != "" && !slices.Contains(valuesOfKind[kind], rule.Value) {
				valuesOfKind[kind] = append(valuesOfKind[kind], rule.Value)
			}
		}
	}
	for i := range events {
		event := &events[i].row
		values := valuesOfKind[strings.ToLower(event.Kind)]
		if len(values) == 0 || slices.Contains(values, event.Value) {
			continue
		}
		switch same := table.SameNumber(values, event.Value); {
		case len(same) == 1:
			event.Value = values[same[0]]
		case len(same) > 1:
			c.fault(events[i].source, "value", "%q could be %q or %q; write it as the plan does", event.Value,
				values[same[0]], values[same[1]])
		}
	}
}

func (s *State) warnOfContradictions(c *change, observed *Observations) {
	var ids []string
	for _, task := range s.Tasks {
		if o := task.Outcome; o != nil && o.Resolver == OwnResolver && o.Answer != "" &&
			(observed.unobserved(task) || task.Detail.Source == "" && cmp.Or(observed.answer(task), o.Answer) != o.Answer) {
			ids = append(ids, task.Detail.TaskID)
		}
	}
	if len(ids) > 0 {
		c.warn("%s would now resolve differently, but only `memaudit forecast correct` changes an outcome: %s",
			words.Count(len(ids), "resolved task"), words.List(ids))
	}
}

// applyRules leaves all the tasks of someone who is not covered, since answering only those with an event would choose them by their outcome.
func (s *State) applyRules(c *change, observed *Observations, through time.Time, covers func(target string) bool) {
	var answered, unobserved, sourced int
	var defaulted []*Task
	var absent, unclear []string
	for _, task := range s.Tasks {
		if task.Outcome != nil || task.ResolutionTime.After(through) {
			continue
		}
		if task.Detail.Source != "" {
			sourced++
			continue
		}
		outcome := storage.Outcome{Answer: observed.answer(task), Resolver: OwnResolver, Method: byRule}
		switch {
		case observed.unobserved(task):
			outcome.Answer = ""
			unobserved++
		case !covers(task.Target):
			absent = append(absent, s.Participant(task.Target).ParticipantID)
			continue
		case outcome.Answer != "":
			answered++
		case task.Type.Default == "": // Only a canary has none.
			outcome.Answer = task.drawn()
			answered++
		case observed.mayAnswer(task):
			unclear = append(unclear, task.Detail.TaskID)
			continue
		default:
			outcome.Answer, outcome.Method, defaulted = task.Type.Default, byDefault, append(defaulted, task)
		}
		c.resolve(task, outcome)
	}
	c.count("outcome", answered)
	c.count("default outcome", len(defaulted))
	c.count("unobserved task", unobserved)
	if sourced > 0 {
		c.warn("left %s from the plan's sources for `memaudit forecast drive` to resolve", words.Count(sourced, "due task"))
	}
	if len(absent) > 0 {
		c.warn("left %s unresolved, of people who are not in the file: %s; load their events, or give --complete if the file covers everyone",
			words.Count(len(absent), "due task"), words.List(slices.Compact(slices.Sorted(slices.Values(absent)))))
	}
	if len(unclear) > 0 {
		c.warn("left %s unresolved, since an event with no subject may or may not answer them: %s; load that event again with its "+
			"subject or task_id, or import their outcomes", words.Count(len(unclear), "due task"), words.List(unclear))
	}
	c.Defaulted = len(defaulted)
	if c.Defaulted > 0 {
		s.warnOfDefaults(c, observed, defaulted)
		s.warnOfEarlyEvents(c, observed, defaulted)
	}
}

// warnOfDefaults names the tasks whose default answer looks like a slip in the files.
func (s *State) warnOfDefaults(c *change, observed *Observations, defaulted []*Task) {
	subjects := map[matter]bool{}
	for _, task := range s.Tasks {
		subjects[task.matter()] = true
	}
	var silent, missed []string
	for _, task := range defaulted {
		window := observed.window(task)
		stray := slices.IndexFunc(window, func(event storage.Event) bool {
			return event.TaskID == "" && !subjects[matter{task.Target, subjectKey(event.Subject)}] && task.meetsRule(event)
		})
		if len(window) == 0 {
			silent = append(silent, s.Participant(task.Target).ParticipantID)
		} else if stray >= 0 {
			missed = append(missed, fmt.Sprintf("%s (%q against the event's %q)", task.Detail.TaskID, task.Detail.Subject,
				window[stray].Subject))
		}
	}
	if len(missed) > 0 {
		c.warn("an event would answer %s, but has a subject that no task has, so the default answer holds: %s",
			words.Count(len(missed), "task"), words.List(missed))
	}
	if len(silent) > 0 {
		c.warn("the default answer goes to %s with no event at all in their time, of %s", words.Count(len(silent), "task"),
			words.List(slices.Compact(slices.Sorted(slices.Values(silent)))))
	}
}
