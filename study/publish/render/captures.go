package render

import (
	"cmp"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/publish"
	"memaudit/study/text/tidy"
)

// replies reads responses as a table asks for them. A table's rows cannot fail, so it keeps the error for the file.
type replies struct {
	study  *study.Study
	failed atomic.Pointer[error]
}

// read gives the matching responses, each item's in the order written, replaced ones too.
func (r *replies) read(filters ...storage.Filter) (responses []storage.Response) {
	err := r.study.ReadRaw(func(reader *storage.Reader) error {
		return study.EachResponse(reader, func(response *storage.Response) error {
			responses = append(responses, *response)
			return nil
		}, filters)
	})
	if err != nil {
		r.failed.Store(&err)
	}
	return responses
}

func (r *replies) file(name string, write func(io.Writer) error) File {
	return File{name, func(w io.Writer) error {
		err := write(w)
		return *cmp.Or(r.failed.Load(), &err)
	}}
}

func auditTables(v *study.View, all *publish.Results, responses *replies) ([]tidy.Table, error) {
	runs, err := v.Runs()
	if err != nil {
		return nil, err
	}
	replacements, err := storage.All[storage.Replacement](v.Reader)
	if err != nil {
		return nil, err
	}
	attachments, err := storage.All[storage.Attachment](v.Reader)
	if err != nil {
		return nil, err
	}
	r := all.Report
	tables := []tidy.Table{r.CellTable()}
	for _, table := range []tidy.Table{
		standingTable(r), accountTable(r), pairTable(r), retentionTable(r),
		scoreTable(r), agreementTable(r), responseTable(runs, responses), markTable(runs),
		r.FlagTable(), r.RecallTable(),
		neTable(r), deviationTable(r), amendmentTable(r), correctionTable(r), evidenceTable(attachments, all.Edition),
		replacementTable(replacements, responses),
	} {
		tables = append(tables, table.OfStudy(r.Kind()))
	}
	if r.HasLayer() {
		tables = append(tables, layerTable(r).OfStudy(r.Kind()))
	}
	if r.Machine != nil {
		tables = append(tables, r.MachineTable().OfStudy(r.Kind()))
	}
	if r.Sampling != nil {
		tables = append(tables, r.SampleTable().OfStudy(r.Kind()))
	}
	if r.Screening {
		tables = slices.DeleteFunc(tables, func(table tidy.Table) bool { return table.Name == "agreement" })
	}
	return tables, nil
}

type captured struct {
	run      *audit.Run
	step     *audit.Step
	record   *storage.Record
	response *storage.Response
}

func responseTable(runs []*audit.Run, responses *replies) tidy.Table {
	type row = captured
	rows := func(yield func(row) bool) {
		none := &storage.Response{}
		for _, run := range runs {
			kept := map[string]*storage.Response{}
			for _, response := range responses.read(storage.Is("run", run.ID)) {
				kept[response.Item] = &response
			}
			for _, record := range run.Rows.Records {
				if !yield(row{run, run.Step(record.Item), record, cmp.Or(kept[record.Item], none)}) {
					return
				}
			}
		}
	}
	return tidy.Of("responses", "Every recorded fact and probe, with what was sent and what came back.", rows,
		tidy.Text("cell", "product/battery/item; a fact is named like a cell", func(c row) string {
			return c.record.Run + "/" + c.record.Item
		}), tidy.Text("product", "The product's id", func(c row) string { return c.run.Product.ID }),
		tidy.Text("kind", "fact or probe; empty if an amendment removed the item", func(c row) audit.Kind {
			if c.step == nil {
				return ""
			}
			return c.step.Kind()
		}), tidy.Text("plan_version", "The version that it was captured under", func(c row) string {
			return c.run.Protocol.VersionOf(c.record).Label
		}), tidy.Time("sent_at", "When it was sent", func(c row) time.Time { return c.record.SentAt }),
		tidy.Time("entered_at", "When it was recorded", func(c row) time.Time { return c.record.EnteredAt }),
		tidy.Text("operator", "Who recorded it", func(c row) string { return c.record.Actor }),
		tidy.Flag("late", "Whether it was sent after its window", func(c row) bool { return c.record.Late }),
		tidy.Text("cause", "Why it gives no evidence", func(c row) string { return c.record.Cause }),
		tidy.Text("note", "The operator's note", func(c row) string { return c.record.Note }),
		tidy.Text("method", "paste, file, import or driver", func(c row) string { return c.response.Method }),
		tidy.Text("product_plan", "The account's plan at the time", func(c row) string { return c.response.ProductPlan }),
		tidy.Text("model", "The model at the time", func(c row) string { return c.response.Model }),
		tidy.Text("memory", "The memory settings at the time", func(c row) string { return c.response.Memory }),
		tidy.Text("prompt", "The message as sent; empty where no response was kept", func(c row) string { return c.response.Prompt }),
		tidy.Text("response", "The response, unmasked", func(c row) string { return string(c.response.Body) }))
}

// markTable leaves out the cells in review, which must stay blind, and the marks on replaced texts.
func markTable(runs []*audit.Run) tidy.Table {
	type row struct {
		cell string
		*audit.Verdict
	}
	rows := func(yield func(row) bool) {
		for _, run := range runs {
			for _, mark := range run.Rows.Marks {
				step := run.Step(mark.Item)
				if step != nil && step.Settled() && !run.SetAside(mark.Item, mark.Op) && !yield(row{run.CellID(step), mark.Verdict}) {
					return
				}
			}
		}
	}
	return tidy.Of("marks",
		"Every mark on a settled cell, each run's in the order given. A reviewer's later mark in a round replaces the earlier.",
		rows, tidy.Text("cell", "product/battery/probe", func(m row) string { return m.cell }),
		tidy.Whole("round", "1 or 2, or 3 for adjudication", func(m row) int { return m.Round }),
		tidy.Text("reviewer", "Who gave it", func(m row) string { return m.Actor }), tidy.Text("mark", markValues, func(m row) string {
			return markText(rubric.Mark(m.Mark))
		}), tidy.Text("note", "The reviewer's note", func(m row) string { return m.Note }))
}

func evidenceTable(attachments []storage.Attachment, edition *publish.Edition) tidy.Table {
	type row = storage.Attachment
	return tidy.Of("evidence", "Every file kept with a capture.", slices.Values(attachments),
		tidy.Text("cell", "product/battery/item", func(a row) string { return a.Run + "/" + a.Item }),
		tidy.Text("name", "The file's name", func(a row) string { return a.Name }),
		tidy.Text("sha256", "Its hash, which names it in the evidence folder", func(a row) string { return a.SHA256 }),
		tidy.Whole("size", "In bytes", func(a row) int { return int(a.Size) }),
		tidy.Text("withheld", "Why it is not published; empty if it is", func(a row) string { return edition.WhyWithheld(a.SHA256, audit.IsPrivate(a)) }),
	)
}
