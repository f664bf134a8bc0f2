package daily

import (
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Document says first what is wrong and whether anyone could be admitted, then what each person's files give.
func (p *Prospect) Document() (d document.Document) {
	const shown = 20
	for _, problem := range p.Problems {
		d.Say(document.Bad, "%s", problem)
	}
	within := words.Count(p.Days, "day")
	if p.Admissible {
		d.Say(document.Good, "Someone could be admitted to the test against routine within %s.", within)
	} else {
		d.Say(document.Warning, "On these files, nobody could be admitted to the test against routine within %s. "+
			"Plan more days or fewer horizons, or load earlier outcomes after the lock.", within)
	}
	d.Say(document.Plain, "A task can be admitted after %s of its type and horizon, and %s. The person's routine must also "+
		"beat the crowd, which no preview can tell. Times without a zone are read in the study's, until people are enrolled with theirs.",
		words.Count(p.AdmissionOutcomes, "outcome"), words.Count(p.AdmissionDays, "day"))
	if len(p.People) == 0 {
		return d
	}
	people := document.NewTable("Person", ">Tasks", ">Most alike", ">Could be admitted", ">Evidence")
	for _, person := range p.People {
		people.Row(person.Participant,
			words.Number(person.Tasks), words.Number(person.MostAlike), words.Number(person.Admissible), words.Number(person.Evidence))
	}
	d.Add(people)
	d.Say(document.Faint, "This assumes one drive a day at this hour, and that all is observed. What people add later is not counted.")
	if len(p.Tasks) == 0 {
		return d
	}
	tasks := document.NewTable("Person", "Decided", "About")
	for _, task := range p.Tasks[:min(shown, len(p.Tasks))] {
		tasks.Row(task.Participant, words.Time(task.ResolutionTime, p.zone), task.Subject)
	}
	d.Add(document.Heading("The first tasks"), tasks)
	if len(p.Tasks) > shown {
		d.Say(document.Faint, "And %s more.", words.Number(len(p.Tasks)-shown))
	}
	return d
}
