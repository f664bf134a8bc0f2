package scoreboard

import (
	"cmp"
	"fmt"
	"time"

	"memaudit/study/text/document"
)

// Unobserved is the word for an outcome without an answer.
const Unobserved = "unobserved"

// Correction is a change to an outcome. From or To is empty where the task is unobserved.
type Correction struct {
	// TaskID is the public id.
	TaskID  string    `json:"task_id"`
	From    string    `json:"from"`
	To      string    `json:"to"`
	Why     string    `json:"why"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
	PostHoc bool      `json:"post_hoc"`
}

// Sentence says what changed, who changed it, and why.
func (c Correction) Sentence() string {
	return fmt.Sprintf("Post hoc correction of task %s from %s to %s, by %s on %s: %s",
		c.TaskID, cmp.Or(c.From, Unobserved), cmp.Or(c.To, Unobserved), c.Author, c.At.Format(time.DateOnly), c.Why)
}

func (b *Scoreboard) corrections() document.Document {
	if len(b.Corrections) == 0 {
		return nil
	}
	var list document.List
	for _, c := range b.Corrections {
		list = append(list, c.Sentence())
	}
	return document.Document{document.Subheading("Corrected outcomes"), list}
}
