package forecasting

import (
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
)

// Score scores the study's sealed forecasts against their frozen baselines.
func Score(s *study.Study, supplied scoreboard.Supplied, progress study.Progress) (*scoreboard.Scoreboard, error) {
	return study.Query(s, func(v *study.View) (*scoreboard.Scoreboard, error) { return ScoreView(v, supplied, progress) })
}

// ScoreView is Score within a view.
func ScoreView(v *study.View, supplied scoreboard.Supplied, progress study.Progress) (*scoreboard.Scoreboard, error) {
	state, err := Load(v)
	if err != nil {
		return nil, err
	}
	const reading = 0.8
	dataset, baselines, err := state.Dataset(progress.Part(0, reading))
	if err != nil {
		return nil, err
	}
	board, err := scoreboard.Of(dataset, baselines, state.Plan.Settings(), supplied, progress.Part(reading, 1))
	if err != nil {
		return nil, err
	}
	manifests, err := Manifests(v)
	if err != nil {
		return nil, err
	}
	board.SplitByCoverage(manifests)
	board.Measured, err = state.measuredCosts()
	if err != nil {
		return nil, err
	}
	board.Footing, board.Plan = v.Study().Footing(), state.Plan
	board.KeptBytes, err = state.keptBytes(dataset, baselines)
	if err != nil {
		return nil, err
	}
	board.Corrections, err = CorrectionsAfter(v, 0)
	if err != nil {
		return nil, err
	}
	board.DeclinedInReplay = state.declinedInReplay
	board.Private = scoreboard.Names{Targets: map[string]string{}, Tasks: make(map[string]string, len(state.byID))}
	for id, task := range state.byID {
		board.Private.Tasks[task.PublicID] = id
	}
	for _, task := range state.Tasks {
		board.Private.Targets[task.Target] = state.Participant(task.Target).ParticipantID
		if task.Outcome != nil && task.Outcome.Method == byDefault {
			board.DefaultOutcomes++
		}
	}
	return board, storage.Each(v.Reader, func(row *storage.Withdrawal) error {
		board.Withdrawals = append(board.Withdrawals, scoreboard.Withdrawal{At: row.At, Tasks: row.Tasks, OutcomesKnown: row.OutcomesKnown})
		return nil
	})
}
