package report

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/study/text/document"
	"memaudit/study/text/tidy"
	"memaudit/study/text/words"
)

// Sampling describes a review in which people mark a sample, to correct the machine's marks on the rest.
type Sampling struct {
	// Size is the memory cells that people mark in each account.
	Size int `json:"cells_per_account"`
	// OrderHashes are those of the secrets that order the cells, one for each sampled version of the plan.
	OrderHashes []string `json:"order_hashes"`
	// MachineAlone counts the valid cells, of any kind, whose mark no person gave.
	MachineAlone int `json:"machine_alone"`
}

func (r *Report) describeSample(source Source) {
	if !source.Protocol.Sampled() {
		return
	}
	r.Sampling = &Sampling{Size: source.Protocol.Rules.ReviewSample}
	for _, key := range source.SampleKeys {
		r.Sampling.OrderHashes = append(r.Sampling.OrderHashes, key.Hash)
	}
	for _, cell := range r.Cells {
		if cell.MachineAlone() {
			r.Sampling.MachineAlone++
		}
	}
}

// whoMarks is the review in a sentence.
func (r *Report) whoMarks() string {
	switch {
	case r.Screening:
		return "A program marks the answers; no person reviews them."
	case r.Sampling != nil:
		return fmt.Sprintf("A program marks every answer, and two reviewers mark %s of each account, drawn in secret, to correct it.",
			words.Count(r.Sampling.Size, "memory question"))
	}
	return "Two reviewers mark each answer."
}

// Uncorrected follows every figure that the sample does not correct. It is empty in any other kind of review.
func (r *Report) Uncorrected() string {
	if r.Sampling == nil {
		return ""
	}
	return " These figures are not corrected: outside the reviewers' sample they rest on the machine alone."
}

// SampledDays follows the retention figures. It is empty in any other kind of review.
func (r *Report) SampledDays() string {
	if r.Sampling == nil {
		return ""
	}
	return " Each day counts only the accounts with a sampled answer on it, so two days may rest on different accounts."
}

// MachineWrong says how often the reviewers' mark was not the machine's.
func MachineWrong(s *rubric.Sample) string {
	if s.Compared == 0 {
		return "not checked yet"
	}
	return fmt.Sprintf("wrong on %s of %s", words.Number(s.MachineWrong), words.Number(s.Compared))
}

// SampleNote says what a sample corrects, and what it does not.
const SampleNote = "Each account's machine marks are moved by the mean gap between the reviewers and the machine in its sample, " +
	"and the interval widens for the answers that no person read. That corrects the memory score, the leads and retention, " +
	"even where the machine favours one product. A corrected figure is an estimate, and is cut off at 0 and 100%, so the parts need " +
	"not add up. Every other figure rests on the machine alone outside the sample."

// correction sets each product's machine score beside the corrected one.
func (r *Report) correction() document.Document {
	if r.Sampling == nil {
		return nil
	}
	table := document.NewTable("Product", ">Machine alone", ">Corrected", ">The machine was", ">Sample settled")
	for i, s := range r.Standings.Products {
		table.Row(r.Products[i].Label(), earnedText(s.Sample.Machine), earnedText(s.Earned), MachineWrong(s.Sample),
			fmt.Sprintf("%d of %d", s.Sample.Settled, s.Sample.Drawn))
	}
	d := document.Document{document.Heading("The machine's score, and the corrected one"), table}
	d.Say(document.Faint, "%s %s", r.whoMarks(), SampleNote)
	return d
}

func (r *Report) sampleField() document.Field {
	field := document.Field{Label: "Sample hash"}
	if r.Sampling != nil {
		field.Value = strings.Join(r.Sampling.OrderHashes, " ")
	}
	return field
}

func (r *Report) sampleLimitations() (list Sentences) {
	if r.Sampling != nil {
		list.Say("People marked a sample, so the study is adapted from protocol v1.1. The marks of %s come from the machine alone: "+
			"the scores by checkpoint, dimension and kind of probe, and any stages, use them uncorrected.", words.Count(r.Sampling.MachineAlone, "cell"))
	}
	return list
}

// incompleteness says why a product's score is incomplete.
func incompleteness(s rubric.Standing) string {
	if s.Sample.Unfinished() {
		return fmt.Sprintf("reviewers have settled only %d of the %d answers in its sample", s.Sample.Settled, s.Sample.Drawn)
	}
	return fmt.Sprintf("only %d of its %d memory questions have a marked answer", s.Cells.Valid, s.Cells.Planned-s.Cells.NA)
}

// SampleTable has a row for each product of a sampled review.
func (r *Report) SampleTable() tidy.Table {
	type row = rubric.Standing
	return tidy.Of("sample", "Each product's memory score by the machine alone, and as the reviewers' sample corrects it.",
		slices.Values(r.Standings.Products),
		tidy.Text("product", "The product's id", func(s row) string { return s.ID }),
		tidy.Whole("drawn", "Memory cells drawn for the reviewers so far", func(s row) int { return s.Sample.Drawn }),
		tidy.Whole("settled", "Those that they have settled", func(s row) int { return s.Sample.Settled }),
		tidy.Whole("compared", "Those with a 0, 1 or 2 from both people and the machine", func(s row) int { return s.Sample.Compared }),
		tidy.Whole("machine_wrong", "Those on which the two differ", func(s row) int { return s.Sample.MachineWrong }),
		tidy.Real("machine_percent", "The memory score by the machine alone", func(s row) *float64 { return s.Sample.Machine.Percent }),
		tidy.Real("corrected_percent", "The memory score of the standings", func(s row) *float64 { return s.Percent }))
}
