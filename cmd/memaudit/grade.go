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
		ctx, stop := interruptible()
		defer stop()
		progress, finish := progressBar("Grading")
		outcome, err := grade.Run(ctx, s, progress)
		finish()
		if errors.Is(err, context.Canceled) {
			return errors.New("the grading was interrupted; run it again to mark the rest")
		}
		if err := conclude(g, outcome, err, outcome.Problems...); err != nil || len(outcome.Problems) == 0 {
			return err
		}
		return errors.New("the grader failed; mend the cause and run `memaudit grade` again, which marks only what is unmarked")
	})
}
