package scoreboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Shortfall counts what of one person's got no answer. Such things are seldom a fair sample, so they can bias a result.
type Shortfall struct {
	// Participant is the pseudonym.
	Participant string `json:"participant_id"`
	// Unobserved counts tasks, and Skipped the items of their records that gave none.
	Unobserved int          `json:"unobserved"`
	Skipped    int          `json:"skipped"`
	Causes     []CauseCount `json:"causes"`
}

// CauseCount is how many of those had one cause.
type CauseCount struct {
	Cause      string `json:"cause"`
	Unobserved int    `json:"unobserved"`
	Skipped    int    `json:"skipped"`
}

// ShortfallTally gathers shortfalls. Its zero value is ready.
type ShortfallTally struct{ people map[string]*Shortfall }

// Unobserved counts a task.
func (t *ShortfallTally) Unobserved(participant, cause string) {
	person, count := t.find(participant, cause)
	person.Unobserved++
	count.Unobserved++
}

// Skipped counts an item.
func (t *ShortfallTally) Skipped(participant, cause string) {
	person, count := t.find(participant, cause)
	person.Skipped++
	count.Skipped++
}

func (t *ShortfallTally) find(participant, cause string) (*Shortfall, *CauseCount) {
	if t.people == nil {
		t.people = map[string]*Shortfall{}
	}
	person := cmp.Or(t.people[participant], &Shortfall{Participant: participant})
	t.people[participant] = person
	at, found := slices.BinarySearchFunc(person.Causes, cause, func(c CauseCount, cause string) int { return cmp.Compare(c.Cause, cause) })
	if !found {
		person.Causes = slices.Insert(person.Causes, at, CauseCount{Cause: cause})
	}
	return person, &person.Causes[at]
}

// ByPerson gives those with the most first.
func (t *ShortfallTally) ByPerson() (people []Shortfall) {
	for _, person := range t.people {
		people = append(people, *person)
	}
	slices.SortFunc(people, func(a, b Shortfall) int {
		return cmp.Or(b.Unobserved+b.Skipped-a.Unobserved-a.Skipped, cmp.Compare(a.Participant, b.Participant))
	})
	return people
}

func (b *Scoreboard) shortfalls() (d document.Document) {
	if len(b.Shortfalls) == 0 {
		return nil
	}
	table := document.NewTable("Person", ">Unobserved", ">Skipped", "Causes")
	for _, person := range b.Shortfalls {
		var causes []string
		for _, c := range person.Causes {
			causes = append(causes, fmt.Sprintf("%s (%d)", c.Cause, c.Unobserved+c.Skipped))
		}
		table.Row(person.Participant, words.Number(person.Unobserved), words.Number(person.Skipped), strings.Join(causes, "; "))
	}
	d.Add(document.Subheading("What got no answer"), table)
	d.Say(document.Faint, "An unobserved task is not scored, and a skipped item of someone's records was not used. "+
		"Either can bias a result, where it happens more to one kind of outcome or person.")
	return d
}
