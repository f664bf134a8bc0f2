package report

import (
	"strconv"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/text/document"
)

// Timestamp is an outside authority's word that the ledger had reached an entry by a time.
type Timestamp struct {
	Through   int64     `json:"through_entry"`
	At        time.Time `json:"at"`
	Authority string    `json:"authority"`
}

// Witnessing is what outside timestamps show about a study.
type Witnessing struct {
	LockSealing forecast.Sealing `json:"lock_sealing"`
	Timestamps  []Timestamp      `json:"timestamps"`
}

// Listing gives the lock's label and every timestamp.
func (w Witnessing) Listing() document.Document {
	d := document.Document{document.Fields{w.lockField()}}
	if len(w.Timestamps) == 0 {
		d.Say(document.Faint, "The study has no outside timestamp.")
	}
	return append(d, w.timestampTable()...)
}

func (w Witnessing) lockField() document.Field {
	if w.LockSealing == forecast.Witnessed {
		return document.Field{Label: "Lock's time", Value: "witnessed by an outside timestamp"}
	}
	return document.Field{Label: "Lock's time", Value: "self attested: it rests on the study's own word"}
}

func (w Witnessing) timestampTable() document.Document {
	if len(w.Timestamps) == 0 {
		return nil
	}
	table := document.NewTable(">Timestamp", ">Through entry", "Time", "Authority")
	for i, stamp := range w.Timestamps {
		table.Row(strconv.Itoa(i+1), strconv.FormatInt(stamp.Through, 10), stamp.At.Format(time.RFC3339), stamp.Authority)
	}
	return document.Document{table}
}
