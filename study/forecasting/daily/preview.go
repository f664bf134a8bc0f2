package daily

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

const (
	day = 24 * time.Hour
	// A preview looks as far ahead as the plan says, within these.
	usualDays, mostDays = 30, 366
)

// Prospect is what the sources would give if today's files stayed as they are. It is shown and never stored.
type Prospect struct {
	Days              int  `json:"days"`
	AdmissionOutcomes int  `json:"admission_outcomes"`
	AdmissionDays     int  `json:"admission_days"`
	Admissible        bool `json:"admissible"`

	People   []PersonProspect `json:"people"`
	Tasks    []ProspectTask   `json:"tasks"`
	Lists    []ListProspect   `json:"lists"`
	Problems []string         `json:"problems"`
	zone     *time.Location
}

// PersonProspect counts what one person's files give.
type PersonProspect struct {
	Participant string `json:"participant_id"`
	Tasks       int    `json:"tasks"`
	// MostAlike is the size of their largest stratum.
	MostAlike int `json:"most_in_a_stratum"`
	// Admissible counts the tasks that have enough history before them.
	Admissible int `json:"admissible_tasks"`
	Evidence   int `json:"evidence_items"`
}

// ProspectTask is a task that a daily drive would issue.
type ProspectTask struct {
	Participant    string    `json:"participant_id"`
	TaskType       string    `json:"task_type"`
	Subject        string    `json:"subject"`
	ForecastTime   time.Time `json:"forecast_time"`
	ResolutionTime time.Time `json:"resolution_time"`
	horizon        time.Duration
}

// Preview reads the sources as a drive would, once a day from now, and writes nothing.
// Nobody is enrolled before the lock, so the participants are those whom the paths name.
func Preview(s *study.Study) (*Prospect, error) {
	p, err := s.Plan()
	if err != nil {
		return nil, err
	}
	if p.Forecasting == nil || len(p.Forecasting.Sources) == 0 {
		return nil, refuse.Because("the plan names no sources, so there is nothing to preview").
			Hint("add one on the console's Plan screen, or under forecasting.sources")
	}
	if findings := p.Check(); len(findings.Errors) > 0 {
		return nil, refuse.Because("the plan has an error: %s", findings.Errors[0]).Hint("mend it, then preview again")
	}
	if err := requireAccepted(s, p.Forecasting.Sources); err != nil {
		return nil, err
	}
	r := &round{plan: p.Forecasting, folder: filepath.Dir(s.Path())}
	r.zone, _ = plan.LoadZone(p.Timezone) // The checks have passed it.
	err = s.Read(func(v *study.View) (err error) {
		var errPeople error
		r.now = v.Now
		r.people, errPeople = storage.All[storage.Target](v.Reader)
		r.onClock, err = v.OnClock()
		return cmp.Or(err, errPeople)
	})
	if err != nil {
		return nil, err
	}
	return r.preview(), nil
}

// requireAccepted keeps someone else's plan from reading outside the study's folder before the lock.
func requireAccepted(s *study.Study, sources []plan.Source) error {
	for _, source := range sources {
		unaccepted, err := s.Unaccepted(plan.ReadsOutside, source.Path)
		if err != nil {
			return err
		}
		if unaccepted {
			return refuse.Because("source %s came with another study's plan, and lies outside this study's folder", source.Name()).
				Hint("give it a path of your own, or accept it by locking the plan")
		}
	}
	return nil
}

func (r *round) preview() *Prospect {
	settings := r.plan.Settings()
	p := &Prospect{
		Days: usualDays, AdmissionOutcomes: settings.AdmissionOutcomes, AdmissionDays: settings.AdmissionDays,
		People: []PersonProspect{}, Tasks: []ProspectTask{}, Lists: []ListProspect{}, Problems: []string{}, zone: r.zone,
	}
	if planned := r.plan.Planned; planned != nil && planned.Days > 0 {
		p.Days = min(planned.Days, mostDays)
	}
	for _, id := range r.namedByFiles() {
		r.previewPerson(p, id)
	}
	if len(p.People) == 0 {
		for _, source := range r.plan.Sources {
			p.Problems = append(p.Problems, "no file fits "+source.Path+"; export each person's there, starting from the study's folder")
		}
	}
	slices.SortStableFunc(p.Tasks, func(a, b ProspectTask) int {
		return cmp.Or(a.ForecastTime.Compare(b.ForecastTime), a.ResolutionTime.Compare(b.ResolutionTime))
	})
	return p
}

func (r *round) previewPerson(p *Prospect, id string) {
	person := PersonProspect{Participant: id}
	enrolled := storage.Target{ParticipantID: id}
	if at := slices.IndexFunc(r.people, func(t storage.Target) bool { return t.ParticipantID == id }); at >= 0 {
		enrolled = r.people[at]
	}
	var tasks []ProspectTask
	for _, source := range r.plan.Sources {
		err := contained(source.PathOf(id), func() error {
			snapshot, err := r.snapshot(enrolled, source)
			if err != nil {
				return err
			}
			for _, problem := range r.troublesOf(snapshot) {
				p.Problems = append(p.Problems, id+": "+problem)
			}
			p.addList(snapshot)
			person.Evidence += len(snapshot.Items)
			tasks = append(tasks, r.dailyTasks(snapshot, p.Days)...)
			return nil
		})
		if err != nil {
			p.Problems = append(p.Problems, id+": "+explain(err))
		}
	}
	type stratum struct {
		taskType string
		horizon  time.Duration
	}
	strata := map[stratum][]ProspectTask{}
	for _, task := range tasks {
		key := stratum{task.TaskType, task.horizon}
		strata[key] = append(strata[key], task)
	}
	person.Tasks = len(tasks)
	for _, alike := range strata {
		person.MostAlike = max(person.MostAlike, len(alike))
		person.Admissible += admissible(alike, r.plan.Settings())
	}
	p.People, p.Tasks = append(p.People, person), append(p.Tasks, tasks...)
	p.Admissible = p.Admissible || person.Admissible > 0
}

func (r *round) troublesOf(s *Snapshot) (troubles []string) {
	if s.Stale(r.now) {
		troubles = append(troubles, s.Oldest+" was last written "+words.Span(r.now.Sub(s.Written))+" ago; a drive needs a fresher export")
	}
	if doubt := s.Doubt(r.now); doubt != "" {
		troubles = append(troubles, doubt)
	}
	_, offer := s.Tasks(r.now)
	doubts := slices.Concat(offer.Doubts, s.Doubts)
	for _, doubt := range doubts[:min(len(doubts), mostListed)] {
		troubles = append(troubles, "skipped "+doubt.String())
	}
	return troubles
}

// dailyTasks gives each task once, on the first day that a drive would pick it.
func (r *round) dailyTasks(s *Snapshot, days int) (tasks []ProspectTask) {
	issued := map[string]bool{}
	for n := range days {
		now := r.now.Add(time.Duration(n) * day)
		offered, _ := r.tasksOf(s, now)
		for _, task := range offered {
			if !issued[task.Detail.TaskID] {
				issued[task.Detail.TaskID] = true
				tasks = append(tasks, ProspectTask{
					s.Participant, task.TaskType, task.Detail.Subject, now.UTC(), task.ResolutionTime.UTC(), task.Horizon,
				})
			}
		}
	}
	return tasks
}

// admissible counts the tasks of one person's stratum that would have enough history, if every outcome were observed.
func admissible(tasks []ProspectTask, settings forecast.Settings) (count int) {
	for _, task := range tasks {
		outcomes, first := 0, task.ForecastTime
		for _, earlier := range tasks {
			if earlier.ResolutionTime.After(task.ForecastTime) {
				continue
			}
			outcomes++
			if earlier.ForecastTime.Before(first) {
				first = earlier.ForecastTime
			}
		}
		if settings.EnoughHistory(outcomes, forecast.At(task.ForecastTime)-forecast.At(first)) {
			count++
		}
	}
	return count
}

// namedByFiles lists, in order, what stands for {participant} in the files that fit any source.
func (r *round) namedByFiles() []string {
	ids := map[string]bool{}
	for _, source := range r.plan.Sources {
		pattern := strings.NewReplacer("[*]", "*", plan.ParticipantMark, "*").Replace(literal.Replace(source.Path))
		paths, _ := filepath.Glob(filepath.Join(literal.Replace(r.folder), pattern)) // A bad pattern fits no file, which is reported.
		shape := strings.NewReplacer(`\*`, `[^/]*?`, regexp.QuoteMeta(plan.ParticipantMark), `([^/]+)`).
			Replace(regexp.QuoteMeta(filepath.ToSlash(filepath.Join(r.folder, source.Path))))
		named := regexp.MustCompile("^" + shape + "$")
		for _, path := range paths {
			if match := named.FindStringSubmatch(filepath.ToSlash(path)); len(match) > 1 {
				ids[match[1]] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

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
	d = append(d, p.listsDocument()...)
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
