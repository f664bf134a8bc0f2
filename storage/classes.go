package storage

import (
	"slices"
	"strings"
)

// Class says whether a column may leave the study.
type Class int

// The classes. Guarded and Private columns are hashed behind a veil, so a column never changes to or from
// those two once a release has veiled rows of its table, unless the whole table becomes private.
const (
	// Private leaves only as a salted hash, and is what a column is until someone decides otherwise.
	Private Class = iota
	// Public holds our own values: ids, times, marks and figures.
	Public
	// Text is public too, but a person or a product wrote it, so an export looks it over.
	Text
	// Guarded is public unless a rule of the bundle withholds it. It is looked over like Text.
	Guarded
)

// classing lists a table's columns by class. holds says, for a coordinator, what its text is.
type classing struct{ public, text, guarded, private, holds string }

// classes is the one list of what may leave. A table with only private columns leaves as its rows' hashes.
var classes = map[string]classing{
	"study":              {public: "id rehearsal simulated"},
	"name_keys":          {private: "key"},
	"erasures":           {public: "erased_table erased_op erased_n erased_hash"},
	"clock_advances":     {public: "seconds real_time"},
	"plan_drafts":        {private: "plan inherited"},
	"plans":              {public: "version plan"},
	"plan_versions":      {public: "version label plan_hash at actor post_hoc", text: "why masked_plan", holds: "the plan, with its addresses and commands"},
	"plan_warnings":      {public: "version", text: "warning", holds: "warnings that were accepted"},
	"deviations":         {public: "run item kind at actor", guarded: "note", holds: "notes on deviations"},
	"withdrawn_flags":    {public: "run item flag_op flag_n at actor", text: "why", holds: "reasons for withdrawing flags"},
	"evidence_parts":     {private: "sha256 part data"},
	"editions":           {public: "number through_seq through_op files", text: "figures", holds: "earlier editions' summaries"},
	"timestamp_requests": {public: "seq nonce"},
	"timestamps":         {public: "seq nonce at authority reply roots"},

	"cells":   {public: "run item product battery day dimension channel planned"},
	"records": {public: "run item version sent_at entered_at actor delivered late cause code chat", guarded: "note", holds: "operators' notes"},
	"responses": {
		public: "run item method bubble_sizes", text: "product_plan model memory prompt", guarded: "response shown",
		holds: "scripted messages and the replies to them",
	},
	"replacements": {
		public: "run item cause at actor after_marks version sent_at late ne_cause code method bubble_sizes",
		text:   "why product_plan model memory prompt", guarded: "response",
		holds: "replacements, with their reasons",
	},
	"attachments":   {public: "run item size private", text: "name", guarded: "sha256", holds: "names of evidence files"},
	"attestations":  {public: "run kind at actor"},
	"marks":         {public: "run item round seat actor mark invented gave_away", guarded: "note", holds: "reviewers' notes"},
	"machine_marks": {public: "run item version mark", guarded: "reason", holds: "the grader's reasons"},
	"sample_keys":   {public: "version key_hash", guarded: "secret"},
	"draws":         {public: "run item drawn"},
	"key_flags":     {public: "run item at actor", guarded: "note", holds: "doubts about keys"},
	"amended_cells": {public: "version run item change reopens"},
	"corrections":   {public: "run item from_mark to_mark cause at actor", guarded: "why", holds: "reasons for corrected marks"},
	"results":       {public: "run item status points cause settled_by invented"},
	"imports":       {public: "run item format retry raw_time zone model"},
	"sends":         {public: "run item at not_before hold trouble history_cut", private: "note prompt_bytes prompt_tokens reply_tokens"},
	"chats":         {private: "run day event home address"},
	"furniture":     {private: "product shape dropped"},
	"layer_calls":   {public: "run item day version call microseconds complete as_response repeated leak found", private: "memories"},

	"targets": {private: "target participant_id consent timezone"},
	"history": {private: "target task_id task_type series resolution_time answer"},
	"tasks": {
		public:  "target task public_id task_type task_case forecast_day resolution_day public_horizon",
		guarded: "forecast_time", private: "resolution_time horizon",
	},
	"task_details":   {private: "target task task_id subject series question secret source item planned start files absent_columns memo heard"},
	"forecasts":      {public: "target task system retrospective seal record"},
	"forecast_notes": {private: "target task system rest evidence_cutoff"},
	"kept_bytes":     {private: "target task system bytes"},
	"events":         {private: "target time kind subject value task_id"},
	"gaps":           {private: "target start_time end_time reason"},
	"evidence_items": {private: "target evidence_id time tier text memory self_report confidence speaker valid_until supersedes"},
	"misses":         {private: "target task system cause detail"},
	"request_costs":  {private: "target task system prompt_tokens completion_tokens milliseconds"},
	"layer_feeds":    {private: "target system user evidence_id mixed refused"},
	"layer_hits":     {private: "target task system time memories"},
	"layer_uses":     {public: "target task system part"},
	"doubts":         {public: "target task cause", private: "key text"},
	"outcomes":       {public: "target task answer resolver method"},
	"outcome_corrections": {
		public: "target task from_answer to_answer at actor", text: "why", holds: "reasons for corrected outcomes",
	},
	"forecast_inputs": {private: "target task system shown recipient"},
	"baselines":       {public: "target task r1 r2 admitted"},
	"stranger_tracks": {public: "target task system observed expected"},
	"manifests": {
		public:  "target system tier start_day end_day modalities coverage missing_days consent synthetic driven",
		private: "start_time end_time missing_periods",
	},
	"withdrawals":     {public: "at tasks outcomes_known"},
	"layer_leftovers": {private: "system user"},
}

func (c classing) of(column string) Class {
	for class, list := range [...]string{Public: c.public, Text: c.text, Guarded: c.guarded} {
		if slices.Contains(strings.Fields(list), column) {
			return Class(class)
		}
	}
	return Private
}

// classed fills in what the layout's table may publish.
func (l *Layout) classed() *Layout {
	c := classes[l.Table]
	l.Leaves, l.Holds = c.public != "", c.holds
	l.Classes = make([]Class, len(l.Columns))
	for i, column := range l.Columns {
		l.Classes[i] = c.of(column)
		if i < firstFieldColumn {
			l.Classes[i] = Public
		} else if l.Leaves && (l.Classes[i] == Private || l.Classes[i] == Guarded) {
			l.veiled = append(l.veiled, i)
		}
	}
	return l
}

// Layouts describes every table whose rows the ledger covers.
func Layouts() []*Layout {
	layouts := make([]*Layout, len(tables))
	for i, t := range tables {
		layouts[i] = t.layout
	}
	return layouts
}

// ClassOf gives the class of one of the table's columns.
func (l *Layout) ClassOf(column string) Class { return l.Classes[slices.Index(l.Columns, column)] }
