package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"memaudit/rubric/forecast"
)

type leaderboard struct {
	Meta boardMeta  `json:"meta"`
	Rows []boardRow `json:"rows"`
}

type boardMeta struct {
	ProtocolVersion string `json:"protocol_version"`
	Status          string `json:"status"`
	Verification    string `json:"verification_level"`
	Generated       string `json:"generated"`
	Warning         string `json:"warning,omitempty"`
}

type boardRow struct {
	Rank              *int     `json:"rank"`
	SystemID          string   `json:"system_id"`
	SystemName        string   `json:"system_name"`
	EvidenceTier      string   `json:"evidence_tier"`
	TaskSet           string   `json:"task_set"`
	Horizon           string   `json:"horizon"`
	Participants      int      `json:"n_participants"`
	Forecasts         int      `json:"n_forecasts"`
	SkillVsR1         *float64 `json:"personal_skill_vs_r1_bits"`
	SkillVsR2         *float64 `json:"personal_skill_vs_r2_bits"`
	LogScoreNats      *float64 `json:"log_score"`
	Brier             *float64 `json:"brier_score"`
	CalibrationStatus string   `json:"calibration_status"`
	ECE               *float64 `json:"ece"`
	PermutationStatus string   `json:"permutation_status"`
	PermutationSkill  *float64 `json:"permutation_skill_bits"`
	Status            string   `json:"status"`
	Verification      string   `json:"verification_level"`
	Date              string   `json:"date"`
	Notes             string   `json:"notes"`
}

var statusNames = map[forecast.Status]string{
	forecast.Pass: "pass", forecast.Warn: "warn", forecast.Fail: "fail", forecast.Collapses: "pass", forecast.Survives: "fail",
}

func (t targetSpace) leaderboard(w io.Writer, counts tally) error {
	at := t.Head.At
	if t.all.Edition != nil {
		at = t.all.Edition.At
	}
	// Only TargetSpace's organizers can grant a higher status or level.
	meta := boardMeta{
		ProtocolVersion: protocolVersion,
		Status:          "pilot",
		Verification:    "self_reported",
		Generated:       at.UTC().Format(time.DateOnly),
	}
	if t.all.Simulated {
		meta.Status, meta.Verification, meta.Warning = "synthetic_demo", "synthetic_demo", standing(t.all)
	} else if t.all.Rehearsal {
		meta.Status, meta.Warning = "pre_pilot", standing(t.all)
	}
	board := leaderboard{meta, []boardRow{}}
	for _, system := range t.all.Forecasting.Ranked() {
		if row, why := boardRowOf(system, meta); counts.keep(why) {
			board.Rows = append(board.Rows, row)
		}
	}
	out := newEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(board)
}

func boardRowOf(s *forecast.SystemResult, meta boardMeta) (boardRow, omission) {
	if s.LogScoreBits == nil {
		return boardRow{}, unscored
	}
	tier := s.HighestTier()
	var types, horizons []string
	for _, stratum := range s.Strata {
		types, horizons = append(types, stratum.TaskType), append(horizons, stratum.Horizon)
	}
	return boardRow{
		Rank:              s.Rank,
		SystemID:          s.SystemID,
		SystemName:        s.SystemID,
		EvidenceTier:      tier,
		TaskSet:           distinct(types),
		Horizon:           distinct(horizons),
		Participants:      s.NTargets,
		Forecasts:         s.NForecasts,
		SkillVsR1:         bitsOf(s.SkillVsR1),
		SkillVsR2:         bitsOf(s.SkillVsR2),
		LogScoreNats:      new(*s.LogScoreBits * math.Ln2),
		Brier:             s.Brier,
		CalibrationStatus: cmp.Or(statusNames[s.Calibration.Status], "n/a"),
		ECE:               s.Calibration.ECE,
		PermutationStatus: cmp.Or(statusNames[s.Permutation.Status], "n/a"),
		PermutationSkill:  s.Permutation.PermutedBits,
		Status:            string(s.Verdict),
		Verification:      meta.Verification,
		Date:              meta.Generated,
		Notes:             fmt.Sprintf("%s Sealing: %s.", s.Reason, s.Sealing),
	}, tierOmission(tier)
}

func distinct(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
