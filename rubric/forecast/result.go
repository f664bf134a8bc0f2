package forecast

// Result is the scoring of a Dataset. Its JSON fields are a published
// interface; a figure that does not exist is null, and never NaN.
type Result struct {
	// Systems are in the byte order of their ids.
	Systems   []SystemResult `json:"systems"`
	Baselines Source         `json:"baselines"`
	Settings  Settings       `json:"settings"`
}

// Estimate is a mean in bits with its 95% interval, whose ends are nil under two targets or two effective days.
type Estimate struct {
	Bits float64  `json:"bits"`
	Lo   *float64 `json:"lo"`
	Hi   *float64 `json:"hi"`
}

// Scores are the figures of a set of resolved forecasts, canaries left out.
type Scores struct {
	NForecasts   int       `json:"n_forecasts"`
	NTargets     int       `json:"n_targets"`
	NR2Admitted  int       `json:"n_r2_admitted"`
	LogScoreBits *float64  `json:"log_score_bits"`
	Brier        *float64  `json:"brier"`
	SkillVsR1    *Estimate `json:"skill_vs_r1"`
	SkillVsR2    *Estimate `json:"skill_vs_r2"`
}

// SystemResult is one row of the leaderboard.
type SystemResult struct {
	SystemID string `json:"system_id"`
	Scores
	// SkillVsHindsight is the skill over the best constant forecast of each stratum.
	SkillVsHindsight *Estimate `json:"skill_vs_hindsight"`
	// ArmOf names the system that this one is a variant of, if a plan says so.
	ArmOf string `json:"arm_of,omitempty"`

	// Stranger names its control, and NStrangerMissed counts the scored tasks that the control did not forecast.
	Stranger        string `json:"stranger,omitempty"`
	NStrangerMissed int    `json:"n_stranger_missed"`
	// SkillVsR3 is nil with no control, or one that missed too many.
	SkillVsR3 *Estimate `json:"skill_vs_r3"`
	// SkillVsR3IfMissingFloored is nil unless the system may have dropped an admitted task.
	SkillVsR3IfMissingFloored *Estimate `json:"skill_vs_r3_if_missing_floored"`

	NMissing    int `json:"n_missing"`
	NAbstained  int `json:"n_abstained"`
	NUnresolved int `json:"n_unresolved"`
	NUnobserved int `json:"n_unobserved"`
	NCanary     int `json:"n_canary"`
	// NSkipped counts the resolved tasks, canaries aside, that a live system neither
	// forecast nor abstained from. Unlike NMissing, it includes those that nobody forecast.
	NSkipped int `json:"n_skipped"`

	Calibration Calibration `json:"calibration"`
	Permutation Gate        `json:"permutation"`
	Transplant  Gate        `json:"transplant"`
	// Canary is the skill over R0 on canary tasks.
	Canary *Estimate `json:"canary"`
	// SkillIfMissingFloored is skill over R2 with each missing admitted task scored at the floor.
	SkillIfMissingFloored *Estimate `json:"skill_if_missing_floored"`
	// UnobservedR1 and UnobservedR2 are the skills had the unobserved tasks resolved worst, or best.
	UnobservedR1 *Span `json:"unobserved_vs_r1"`
	UnobservedR2 *Span `json:"unobserved_vs_r2"`

	Verdict Verdict `json:"verdict"`
	// Reason is a plain sentence of why; Remedy says what would settle it.
	Reason      string `json:"reason"`
	Remedy      string `json:"remedy"`
	Directional bool   `json:"directional"`
	// Checks are the verdict's tests in order, up to and beyond the one that decided.
	Checks []Check `json:"checks"`
	// Sealing is the weakest label among the system's forecasts.
	Sealing Sealing `json:"sealing"`
	// Rank is nil for a system that is not ranked, and Unranked then says why.
	Rank     *int   `json:"rank"`
	Unranked string `json:"unranked,omitempty"`

	Strata   []StratumScores `json:"strata"`
	Tiers    []Slice         `json:"tiers"`
	Horizons []Slice         `json:"horizons"`
	// Cases splits the tasks labelled routine from those labelled transition.
	Cases []Slice `json:"cases"`
}

// HighestTier names the richest evidence behind the scored forecasts: undeclared if any of them is, and empty with none.
func (r *SystemResult) HighestTier() (tier string) {
	for _, slice := range r.Tiers {
		tier = max(tier, slice.Name)
	}
	return tier
}

// Span is a worst and a best case, in bits.
type Span struct {
	Worst float64 `json:"worst"`
	Best  float64 `json:"best"`
}

// Slice is the scores of a named part of a system's forecasts.
type Slice struct {
	Name string `json:"name"`
	Scores
}

// StratumScores is a system's scores within one stratum.
type StratumScores struct {
	TaskType string   `json:"task_type"`
	Answers  []string `json:"answers"`
	Horizon  string   `json:"horizon"`
	Scores
	Calibration Calibration `json:"calibration"`
}

// Status is the mark of a gate or a check.
type Status string

// Calibration passes, warns or fails; the wrong-person gates collapse or survive.
const (
	Pass          Status = "pass"
	Warn          Status = "warn"
	Fail          Status = "fail"
	Collapses     Status = "collapses"
	Survives      Status = "survives"
	Undecided     Status = "inconclusive"
	NotAssessable Status = "not_assessable"
)

// Calibration is the calibration gate of a stratum, or pooled over strata.
type Calibration struct {
	Status Status   `json:"status"`
	ECE    *float64 `json:"ece"`
	// Answers is keyed by answer. Pooled, it is given only where there is one stratum.
	Answers map[string]AnswerCalibration `json:"answers,omitempty"`
	// Bins is the top-label reliability table, without its empty bins.
	Bins []Bin `json:"reliability_table"`
	// These three decompose the Brier score.
	Reliability *float64 `json:"brier_reliability"`
	Resolution  *float64 `json:"brier_resolution"`
	Uncertainty *float64 `json:"brier_uncertainty"`
}

// AnswerCalibration is the logistic fit of one answer against the rest.
type AnswerCalibration struct {
	Status      Status   `json:"status"`
	Events      int      `json:"events"`
	Intercept   *float64 `json:"intercept"`
	InterceptLo *float64 `json:"intercept_lo"`
	InterceptHi *float64 `json:"intercept_hi"`
	Slope       *float64 `json:"slope"`
	SlopeLo     *float64 `json:"slope_lo"`
	SlopeHi     *float64 `json:"slope_hi"`
}

// Bin compares how sure a system was with how often it was right.
type Bin struct {
	From       float64 `json:"from"`
	To         float64 `json:"to"`
	N          int     `json:"n"`
	Confidence float64 `json:"confidence"`
	Accuracy   float64 `json:"accuracy"`
}

// Gate is the permutation gate or the lift transplant.
type Gate struct {
	Status       Status    `json:"status"`
	NMatched     int       `json:"n_matched"`
	NUnmatched   int       `json:"n_unmatched"`
	TrueBits     *float64  `json:"true_bits"`
	PermutedBits *float64  `json:"permuted_bits"`
	Loss         *Estimate `json:"loss"`
	// LossShare is the loss over the true skill, where that is above 0.
	LossShare *float64 `json:"loss_share"`
}

// Verdict is what the forecasts show.
type Verdict string

// The verdicts.
const (
	LeakSuspected     Verdict = "leak_suspected"
	CannotAssess      Verdict = "not_assessable"
	NoSkill           Verdict = "no_skill"
	RoutineReplay     Verdict = "routine_replay"
	Miscalibrated     Verdict = "miscalibrated"
	Inconclusive      Verdict = "inconclusive"
	NotTargetSpecific Verdict = "not_target_specific"
	Incomplete        Verdict = "incomplete"
	BeatsRoutine      Verdict = "beats_routine"
	TargetSpecific    Verdict = "target_specific"
)

// Check is one test on the way to a verdict, in words for people who are no statisticians.
type Check struct {
	// Question is short, such as "Beats the crowd?".
	Question string `json:"question"`
	// Status is Pass, Warn, Fail, Undecided or NotAssessable.
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Decided marks the check at which the verdict stopped.
	Decided bool `json:"decided"`
}

// Row is one scored forecast. Its slices are floored, and valid only during the visit.
type Row struct {
	System           *System
	Forecast         Forecast
	Task             *Task
	P, R1, R2        []float64
	Admitted         bool
	LogScore, Brier  float64
	SkillR1, SkillR2 float64
}
