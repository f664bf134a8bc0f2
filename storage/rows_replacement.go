package storage

import (
	"strconv"
	"strings"
	"time"
)

// Replacement mends the study's copy of a reply. It stands in for the item's
// Record and Response from its operation on; those stay as they were.
type Replacement struct {
	Stamp
	Run        string    `db:"run"`
	Item       string    `db:"item"`
	Cause      string    `db:"cause"`
	Why        string    `db:"why"`
	At         time.Time `db:"at"`
	Actor      string    `db:"actor"`
	AfterMarks bool      `db:"after_marks"`

	Version int       `db:"version"`
	SentAt  time.Time `db:"sent_at"`
	Late    bool      `db:"late"`
	NECause string    `db:"ne_cause"` // set if the item is NE even so
	Code    string    `db:"code,null"`

	Method      string `db:"method"`
	ProductPlan string `db:"product_plan"`
	Model       string `db:"model"`
	Memory      string `db:"memory"`
	BubbleSizes string `db:"bubble_sizes"`
	Prompt      string `db:"prompt"`
	Body        []byte `db:"response"`
}

// Record is the item's record from this replacement on.
func (r *Replacement) Record() *Record {
	return &Record{
		Stamp: r.Stamp, Run: r.Run, Item: r.Item, Version: r.Version, SentAt: r.SentAt, EnteredAt: r.At, Actor: r.Actor,
		Delivered: true, Late: r.Late, Cause: r.NECause, Code: r.Code, Note: r.Why,
	}
}

// Response is the item's response from this replacement on.
func (r *Replacement) Response() *Response {
	return &Response{
		Stamp: r.Stamp, Run: r.Run, Item: r.Item, Method: r.Method, ProductPlan: r.ProductPlan, Model: r.Model, Memory: r.Memory,
		BubbleSizes: r.BubbleSizes, Prompt: r.Prompt, Body: r.Body,
	}
}

// RecordWithCode gives the record that a review code was made for, whether or not it is still in force, or nil.
func (r *Reader) RecordWithCode(code string) (*Record, error) {
	record, err := Last[Record](r, Is("code", code))
	if err != nil || record != nil {
		return record, err
	}
	replacement, err := Last[Replacement](r, Is("code", code))
	if replacement == nil {
		return nil, err
	}
	return replacement.Record(), err
}

// LastBubble is the end of the body, as far back as the last size goes.
func (r *Response) LastBubble() []byte {
	size, err := strconv.Atoi(r.BubbleSizes[strings.LastIndex(r.BubbleSizes, " ")+1:])
	if err != nil || size < 0 || size > len(r.Body) {
		return r.Body
	}
	return r.Body[len(r.Body)-size:]
}
