package forecast

// Match is the period within which the gates pair tasks of different targets.
type Match string

// Days are UTC dates, and weeks start on Monday.
const (
	ByDay  Match = "day"
	ByWeek Match = "week"
)

// Settings are the constants that the method leaves to the organizer. A lock
// freezes them, and each result prints them.
type Settings struct {
	Floor float64 `yaml:"floor" json:"floor"`
	// Resamples changes no figure, and Seed only the draws of Power. Locked plans hash both.
	Resamples         int     `yaml:"resamples" json:"resamples"`
	Seed              uint32  `yaml:"seed" json:"seed"`
	AdmissionOutcomes int     `yaml:"admission_outcomes" json:"admission_outcomes"`
	AdmissionDays     int     `yaml:"admission_days" json:"admission_days"`
	Match             Match   `yaml:"match" json:"match"`
	PermutationMargin float64 `yaml:"permutation_margin" json:"permutation_margin"`
	TransplantMargin  float64 `yaml:"transplant_margin" json:"transplant_margin"`
	// SmallestSkill is the gain in bits below which a skill can be ruled out.
	SmallestSkill float64 `yaml:"smallest_skill" json:"smallest_skill"`
	InterceptBand float64 `yaml:"intercept_band" json:"intercept_band"`
	SlopeLow      float64 `yaml:"slope_low" json:"slope_low"`
	SlopeHigh     float64 `yaml:"slope_high" json:"slope_high"`
	ECEPass       float64 `yaml:"ece_pass" json:"ece_pass"`
	ECEWarn       float64 `yaml:"ece_warn" json:"ece_warn"`
	// TierMargin is how far, in bits, below the best a tier's skill may be and still suffice.
	// It is nil unless a plan names it, so that other plans keep their hash.
	TierMargin *float64 `yaml:"tier_margin,omitempty" json:"tier_margin,omitempty"`
}

// Defaults are this project's constants.
func Defaults() Settings {
	return Settings{
		Floor: 0.0001, Resamples: 2000, Seed: 1, AdmissionOutcomes: 20, AdmissionDays: 14, Match: ByDay,
		PermutationMargin: 0.01, TransplantMargin: 0.005, SmallestSkill: 0.01,
		InterceptBand: 0.3, SlopeLow: 0.8, SlopeHigh: 1.25, ECEPass: 0.10, ECEWarn: 0.20,
	}
}
