package sources

import (
	"slices"

	"memaudit/study/input/todoapp"
)

// Complete is the answer for a to-do that was done in time.
const Complete = "complete"

// The other answers.
const (
	deferred = "defer"
	canceled = "cancel"
	replaced = "replace"
)

// The methods of a to-do's outcome.
const (
	byList   = "to-do list"
	byTick   = "to-do list, done at no stated time"
	byGone   = "gone from the to-do list"
	byRolled = "rolled forward on the to-do list"
)

// Why a to-do gives no task, or no answer.
const (
	unreadableDeadline Cause = "its deadline cannot be read"
	unreadableDone     Cause = "its time of completion cannot be read"
	ambiguousMidnight  Cause = "every deadline is at midnight UTC, which could be a time or a whole day"
	unknownStatus      Cause = "its status is not known"
	statusesDisagree   Cause = "it is marked both as open and as done"
	rowsDisagree       Cause = "two rows for it disagree"

	cannotTellApart   Cause = "it cannot be told from another item with its title"
	movedOrRepeated   Cause = "with no id of its own, it may have been moved, or be followed by its next turn"
	goneUnfinished    Cause = "it has left a list that keeps finished items, so it may have been deleted"
	idReused          Cause = "its id may have passed to another item"
	turnNotShown      Cause = "its series does not show this turn"
	readDifferently   Cause = "its deadline is now read as a whole day"
	noCompletionsSeen Cause = "the list has never shown a finished item"
	columnLost        Cause = "its table has lost a column"
	movedLater        Cause = "its deadline has moved later"
	leftTheList       Cause = "it has left the list"
	listFileMissing   Cause = "the file that held it is missing"
	mayBeUnread       Cause = "a row that cannot be read could be it"
	listEmptied       Cause = "the whole list has vanished"
)

const (
	teachStatus   = "say what it means under statuses in the plan's source"
	correctByHand = "`memaudit forecast correct` can give the answer"
	exportOrVouch = "mend the export, or if it is right, drive with --accept-loss and the person's id"
)

// Find says what became of each to-do.
func (l *List) Find(due []Asked, lossAccepted bool) (found []Finding) {
	for _, asked := range due {
		memo := memoFrom(asked)
		var finding Finding
		switch t, doubt := l.locate(asked, memo); {
		case doubt != nil:
			finding.Doubt = doubt
		case t == nil:
			finding = l.findAbsent(memo, len(due), lossAccepted)
		default:
			if lossAccepted {
				memo.Columns = nil
			}
			finding = l.findInRow(t, asked, memo)
		}
		if finding.Doubt != nil {
			named := *finding.Doubt
			named.Title, finding.Doubt = asked.Title, &named
		}
		found = append(found, finding)
	}
	return found
}

// findAbsent gives the plan's answer for an item that has left the list, unless something else would explain that.
func (l *List) findAbsent(memo todoMemo, due int, lossAccepted bool) Finding {
	const tooManyAtOnce = 3
	held := slices.IndexFunc(l.files, func(file *listFile) bool { return file.name == memo.File })
	doubt := &Doubt{Remedy: exportOrVouch}
	if held >= 0 {
		doubt.File = l.files[held].path
	}
	switch {
	case !lossAccepted && held < 0 && memo.File != "":
		doubt.File, doubt.Cause = memo.File, listFileMissing
	case !lossAccepted && len(l.unread) > 0:
		doubt.File, doubt.Line, doubt.Cause = l.unread[0].File, l.unread[0].Line, mayBeUnread
	case l.source.Gone == "":
		doubt.Cause, doubt.Remedy = leftTheList, "export finished items too, or "+correctByHand
	case !lossAccepted && l.source.Gone == Complete && held >= 0 && l.files[held].app.Finished && l.sawCompletion:
		doubt.Cause, doubt.Remedy = goneUnfinished, correctByHand // The plan's answer is for other people's apps, which drop what is done.
	case !lossAccepted && len(l.todos) == 0 && due >= tooManyAtOnce:
		doubt.Cause = listEmptied
	default:
		return Finding{Answer: l.source.Gone, Method: byGone}
	}
	return Finding{Doubt: doubt}
}

func (l *List) findInRow(t *todo, asked Asked, memo todoMemo) Finding {
	doubt := func(cause Cause, detail, remedy string) Finding {
		return Finding{Doubt: t.doubted(cause, detail, remedy)}
	}
	later := t.due.at.After(asked.End)
	// Of a completion that has only a day, the deadline's own is in time.
	inTime, late := !t.done.unset() && !t.done.from.After(asked.End), t.done.from.After(asked.End)
	doneSinceIssue, doneLate := inTime && t.done.at.After(asked.Issued), t.closed() && late
	lost := slices.IndexFunc(memo.Columns, func(name string) bool { return t.file.isTable && !slices.Contains(t.file.columns, name) })
	switch {
	case t.doubt != nil:
		return Finding{Doubt: t.doubt}
	case t.repeats != nil && !later:
		return doubt(turnNotShown, "", correctByHand)
	case t.state == todoapp.Replaced:
		return Finding{Answer: replaced, Method: byList}
	case t.state == todoapp.Cancelled:
		return Finding{Answer: canceled, Method: byList}
	case later && doneSinceIssue, !later && t.closed() && inTime:
		return Finding{Answer: Complete, Method: byList}
	case later && t.due.written.Equal(asked.End):
		return doubt(readDifferently, "", correctByHand)
	case later && !doneLate && l.source.Rolled == "":
		return doubt(movedLater, "", "the plan's source has no answer for rolled; "+correctByHand)
	case later && !doneLate:
		return Finding{Answer: l.source.Rolled, Method: byRolled}
	case t.closed() && !late:
		return Finding{Answer: Complete, Method: byTick}
	case doneSinceIssue:
		return doubt(statusesDisagree, "", "mend it in the app")
	case !t.closed() && lost >= 0:
		return doubt(columnLost, memo.Columns[lost], exportOrVouch)
	case !t.closed() && !l.showsCompletions(t.file, asked):
		return doubt(noCompletionsSeen, "",
			"export finished items too, with a column that marks them; for an app that drops them, the plan's source needs an answer for gone")
	}
	return Finding{Answer: deferred, Method: byList}
}

// showsCompletions is false where defer would be the only answer that a list could give.
func (l *List) showsCompletions(file *listFile, asked Asked) bool {
	hasColumn := len(file.columns) > 0
	return l.source.Gone != "" || l.sawCompletion || file.app.Finished && hasColumn || asked.SawCompletion && (hasColumn || !file.isTable)
}
