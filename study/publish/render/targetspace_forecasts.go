package render

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/witness"
)

// jsonLine spells a record without reflection, which would take most of the time of a million.
type jsonLine []byte

func (l *jsonLine) raw(text string) { *l = append(*l, text...) }

// key follows an earlier member. Its name needs no escaping.
func (l *jsonLine) key(name string) { *l = append(append(append(*l, `,"`...), name...), `":`...) }

func (l *jsonLine) quoted(text string) { *l = storage.AppendQuoted(*l, text) }

func (l *jsonLine) text(name, value string) {
	l.key(name)
	l.quoted(value)
}

func (l *jsonLine) time(name string, at time.Time) {
	l.key(name)
	*l = append(at.AppendFormat(append(*l, '"'), time.RFC3339Nano), '"')
}

func (l *jsonLine) forecast(r *forecasting.Record, taskName string) {
	l.raw(`{"forecast_id":`)
	l.quoted(r.SystemID + ":" + r.TaskID)
	l.text("participant_id", r.ParticipantID)
	l.text("task_id", r.TaskID)
	l.text("task_type", taskName)
	l.time("forecast_time", r.ForecastTime)
	l.text("horizon", r.Horizon)
	l.time("resolution_time", r.ResolutionTime)
	l.time("evidence_cutoff_time", r.EvidenceCutoffTime)
	l.text("evidence_tier", r.EvidenceTier)
	l.text("protocol_version", protocolVersion)
	l.text("system_id", r.SystemID)
	l.raw(`,"answer_space":[`)
	for i, answer := range r.AnswerSpace {
		if i > 0 {
			l.raw(",")
		}
		l.quoted(answer)
	}
	l.raw(`],"probabilities":`)
	l.raw(r.ProbabilitiesJSON)
}

func (t targetSpace) forecasts(w io.Writer, counts tally) error {
	witnessed, err := witness.Covered(t.View)
	if err != nil {
		return err
	}
	frozen := map[int64]string{}
	if err := storage.Each(t.Reader, func(row *storage.Baseline) error {
		frozen[row.Task] = `"r1":` + row.R1 + `,"r2":` + row.R2 + `,"r2_admitted":` + strconv.FormatBool(row.Admitted)
		return nil
	}); err != nil {
		return err
	}
	plan, kind := t.all.Forecasting.Plan, t.all.Kind()
	deadlines := map[int64]time.Time{}
	if len(witnessed) > 0 {
		if err := storage.Each(t.Reader, func(task *storage.Task) error {
			deadlines[task.Number] = plan.Deadline(task.ForecastTime, task.ResolutionTime)
			return nil
		}); err != nil {
			return err
		}
	}
	var r forecasting.Record
	var line jsonLine
	return storage.Each(t.Reader, func(row *storage.Forecast) error {
		if !r.Decode(row.Record) || plan.TaskType(r.TaskType) == nil {
			return fmt.Errorf("%w: the forecast sealed as %s cannot be read", storage.ErrDamaged, row.Seal)
		}
		name, why := taskName(plan.TaskType(r.TaskType))
		if r.Abstain {
			why = abstention
		}
		if !counts.keep(cmp.Or(why, tierOmission(r.EvidenceTier))) {
			return nil
		}
		line = line[:0]
		line.forecast(&r, name)
		line.raw(`,"metadata":{"study":`)
		line.quoted(kind)
		line.text(scan.OwnTaskType, r.TaskType)
		line.text("seal", row.Seal)
		line.text("sealing", forecasting.Sealing(row, deadlines[row.Task], witnessed).String())
		if baselines, ok := frozen[row.Task]; ok {
			line.raw(`,"baselines":{`)
			line.raw(baselines)
			line.raw("}")
		}
		line.raw("}}\n")
		_, err := w.Write(line)
		return err
	})
}
