package main

import (
	"context"
	"errors"

	"memaudit/study"
	"memaudit/study/audit/grade"
)

type gradeCmd struct{}

func (gradeCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		progress, finish := progressBar("Grading")
		outcome, err := grade.Run(context.Background(), s, progress)
		finish()
		if err := conclude(g, outcome, err, outcome.Problems...); err != nil || len(outcome.Problems) == 0 {
			return err
		}
		return errors.New("the grader failed; mend the cause and run `memaudit grade` again, which marks only what is unmarked")
	})
}
