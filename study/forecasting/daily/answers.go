package daily

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// noSnapshot is why a task is unobserved where no reader has said more.
const noSnapshot sources.Cause = "no usable snapshot in time"

// notAnAnswer is for a task type of the plan's own, which need not have replace.
const notAnAnswer sources.Cause = "what became of it is no answer of its task type"

func (s *Snapshot) asked(task *forecasting.Task) sources.Asked {
	d := task.Detail
	return sources.Asked{
		Candidate: sources.Candidate{
			Item: d.Item, Title: d.Subject, Planned: d.Planned, Start: d.Start, End: task.ResolutionTime, Memo: d.Memo,
			Repeats: s.Source.Kind == plan.CalendarSource && !d.Planned.IsZero(),
		},
		Issued: task.ForecastTime,
	}
}

// answer resolves the tasks whose answer the snapshot shows, and gives the others.
func (r *round) answer(snapshot *Snapshot, from feed, open []*forecasting.Task, lossAccepted bool, outcome *Outcome) (left []*forecasting.Task) {
	var due []*forecasting.Task
	var asked []sources.Asked
	for _, task := range open {
		if !snapshot.decides(task, r.now) {
			left = append(left, task)
			continue
		}
		question := snapshot.asked(task)
		question.SawCompletion = r.completes[from]
		due, asked = append(due, task), append(asked, question)
	}
	var waiting []string
	for i, found := range snapshot.Reading.Find(asked, lossAccepted) {
		task := due[i]
		if found.Doubt == nil && !slices.Contains(r.plan.TaskType(snapshot.Source.TaskType()).Answers, found.Answer) {
			found.Doubt = &sources.Doubt{Title: task.Detail.Subject, Cause: notAnAnswer, Detail: found.Answer}
		}
		if found.Doubt == nil {
			r.outcomes = append(r.outcomes, forecasting.SourcedOutcome{TaskID: task.Detail.TaskID, Answer: found.Answer, Method: found.Method})
			continue
		}
		text, _ := r.doubt(snapshot, from, task.Number, *found.Doubt)
		left, waiting = append(left, task), append(waiting, text)
	}
	outcome.list(snapshot.Participant+": no answer for ", waiting)
	return left
}

// offer takes the snapshot's tasks, and tells of each item that gives none for want of understanding, the first time that it is met.
func (r *round) offer(snapshot *Snapshot, from feed, outcome *Outcome) {
	tasks, offer := r.tasksOf(snapshot, r.now)
	r.tasks = append(r.tasks, tasks...)
	if !offer.Accounted() {
		outcome.problem("%s: not every item of %s is accounted for, which is a fault in memaudit", snapshot.Participant, snapshot.Oldest)
	}
	r.skip(snapshot, from, offer.Doubts, outcome)
	outcome.Read = append(outcome.Read, Account{snapshot.Participant, from.source, offer.Items, offer.Asking, offer.Passed, len(offer.Doubts)})
}

func (r *round) skip(snapshot *Snapshot, from feed, doubts []sources.Doubt, outcome *Outcome) {
	var skipped []string
	for _, doubt := range doubts {
		if text, isNew := r.doubt(snapshot, from, 0, doubt); isNew {
			skipped = append(skipped, text)
		}
	}
	outcome.list(snapshot.Participant+": skipped ", skipped)
}

// doubt keeps a doubt that the study does not have yet. Its key leaves out the line, which moves from one export to the next.
func (r *round) doubt(snapshot *Snapshot, from feed, task int64, d sources.Doubt) (text string, isNew bool) {
	d.File = strings.TrimPrefix(cmp.Or(d.File, snapshot.Oldest), r.folder+string(filepath.Separator))
	row := storage.Doubt{Target: from.target, Task: task, Cause: string(d.Cause), Text: d.String()}
	row.Key = digest(from.target, from.source, strconv.FormatInt(task, 10), row.Cause, d.Title, d.Detail)
	r.causes[task] = d.Cause
	if isNew = !r.doubted[row.Key]; isNew {
		r.doubted[row.Key], r.doubts = true, append(r.doubts, row)
	}
	return row.Text, isNew
}

// mostListed is how many items of one file are named at once.
const mostListed = 5

// list notes the first few of some items.
func (o *Outcome) list(lead string, items []string) {
	for _, item := range items[:min(len(items), mostListed)] {
		o.note("%s%s", lead, item)
	}
	if len(items) > mostListed {
		o.note("%s%s; `memaudit forecast status --all` lists them", lead, words.Count(len(items)-mostListed, "more item"))
	}
}

// decides is true if the snapshot was written between a task's resolution time and the end of its grace.
// A later one is no witness: exports drop what is long past.
func (s *Snapshot) decides(task *forecasting.Task, now time.Time) bool {
	since := s.Written.Sub(task.ResolutionTime)
	return !task.ResolutionTime.After(now) && since >= 0 && since <= s.Source.Grace.Duration()
}

// wait leaves tasks for a later snapshot, or gives up on those whose grace is over.
func (r *round) wait(who string, source plan.Source, tasks []*forecasting.Task, outcome *Outcome) {
	var causes []sources.Cause
	for _, task := range tasks {
		switch overdue := r.now.Sub(task.ResolutionTime); {
		case overdue > source.Grace.Duration():
			cause := cmp.Or(r.causes[task.Number], noSnapshot)
			if cause == noSnapshot {
				doubt := sources.Doubt{File: source.PathOf(who), Title: task.Detail.Subject, Cause: cause, Remedy: "`memaudit forecast correct` can give the answer"}
				r.doubt(&Snapshot{}, feed{task.Target, source.Name()}, task.Number, doubt)
			}
			r.outcomes = append(r.outcomes, forecasting.SourcedOutcome{TaskID: task.Detail.TaskID, Method: string(cause)})
			causes = append(causes, cause)
		case overdue >= 0:
			outcome.Waiting++
		}
	}
	if len(causes) > 0 {
		outcome.note("%s: %s unobserved, since %s gave no answer within %s (%s); `memaudit forecast correct` can still give one",
			who, words.Count(len(causes), "task"), source.PathOf(who), source.Grace, words.List(slices.Compact(slices.Sorted(slices.Values(causes)))))
	}
}
