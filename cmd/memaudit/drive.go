package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/grade"
	"memaudit/study/text/words"
)

type driveCmd struct {
	RunID  string        `arg:"" name:"run" optional:"" help:"product/battery; else every run that has a driver."`
	Wait   time.Duration `default:"30s" placeholder:"SPAN" help:"The longest rate limit to sit out; a longer one is left to the next drive."`
	Resume bool          `help:"Go on with a run that was held, once you have mended the cause."`

	Browsers    int  `default:"${browsers}" placeholder:"N" help:"How many chat pages to drive at once; ${browsers} unless told."`
	FastForward bool `help:"Take a rehearsal through all its checkpoints, advancing its clock."`
}

func (c driveCmd) Run(g *globals) error {
	if c.Browsers < 1 {
		return usageError("--browsers must be 1 or more")
	}
	return g.with(func(s *study.Study) error {
		ctx, stop := interruptible()
		defer stop()
		progress, finish := progressBar("Sending")
		outcome, err := drive.Run(ctx, s, drive.Options{
			Run: c.RunID, Resume: c.Resume, FastForward: c.FastForward, LongestWait: c.Wait, Browsers: c.Browsers, Progress: progress,
		})
		finish()
		warn(append(outcome.Notes, outcome.Problems...))
		if ctx.Err() != nil {
			return errors.New("the drive was interrupted; run it again to send the rest")
		}
		return cmp.Or(conclude(g, outcome, err), unattended(outcome.Problems))
	})
}

// unattended fails a drive that left problems, so that cron tells someone.
func unattended(problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return fmt.Errorf("%s for someone to look at", words.Count(len(problems), "problem"))
}

type gradeCmd struct{}

func (gradeCmd) Run(g *globals, s *study.Study) error {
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
}
