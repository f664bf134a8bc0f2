package plan

import "strconv"

// Sampled reports whether a grader marks every cell, and the reviewers a sample that corrects it.
func (p *Plan) Sampled() bool { return p.HasAudit() && p.Rules.ReviewSample > 0 }

// IsMemory reports whether the probe's cells count in the memory score.
func (p *Probe) IsMemory() bool { return p.Channel == Text && p.TestsMemory() }

func (p *Plan) checkSample(f *Findings) {
	if p.Rules.ReviewSample == 0 {
		return
	}
	checkLimit(f, reviewSampleLimit, "rules: review_sample", strconv.Itoa(p.Rules.ReviewSample))
	if p.Grader == nil || len(p.Reviewers) == 0 {
		f.fail("rules: review_sample has reviewers correct a grader's marks, so it needs both; name a grader and two reviewers, or leave it out")
	}
}
