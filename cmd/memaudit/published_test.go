package main

import "time"

// The published JSON, written out again: with the program's own types, a
// renamed field would go unnoticed.

type statusJSON struct {
	Locked    bool      `json:"locked"`
	LockHash  *string   `json:"lock_hash"`
	Rehearsal bool      `json:"rehearsal"`
	Now       time.Time `json:"now"`
	Runs      []struct {
		Run string `json:"run"`
	} `json:"runs"`
}

type nextJSON struct {
	Run     string    `json:"run"`
	Item    *string   `json:"item"`
	Kind    string    `json:"kind"`
	Say     string    `json:"say"`
	Day     int       `json:"day"`
	OpensAt time.Time `json:"opens_at"`
}

type reviewJSON struct {
	Code     *string `json:"code"`
	Round    int     `json:"round"`
	Prompt   string  `json:"prompt"`
	Response string  `json:"response"`
	Key      string  `json:"key"`
}

type reportJSON struct {
	Products  []productJSON `json:"products"`
	Agreement agreementJSON `json:"agreement"`
}

type productJSON struct {
	tallyJSON
	Percent float64 `json:"percent"`
}

type tallyJSON struct {
	ID        string `json:"id"`
	Planned   int    `json:"planned"`
	Valid     int    `json:"valid"`
	NA        int    `json:"na"`
	NE        int    `json:"ne"`
	Pending   int    `json:"pending"`
	Points    int    `json:"points"`
	MaxPoints int    `json:"max_points"`
}

type agreementJSON struct {
	pairCountsJSON
	Exact          float64 `json:"exact"`
	Kappa          float64 `json:"kappa"`
	KappaLinear    float64 `json:"kappa_linear"`
	KappaQuadratic float64 `json:"kappa_quadratic"`
	AlphaOrdinal   float64 `json:"alpha_ordinal"`
}

type pairCountsJSON struct {
	Pairs         int `json:"pairs"`
	NumericPairs  int `json:"numeric_pairs"`
	Disagreements int `json:"disagreements"`
}

type scoreboardJSON struct {
	Systems   []systemJSON `json:"systems"`
	Baselines string       `json:"baselines"`
}

type systemJSON struct {
	systemCountsJSON
	LogScore    float64    `json:"log_score_bits"`
	Brier       float64    `json:"brier"`
	SkillR1     *skillJSON `json:"skill_vs_r1"`
	SkillR2     *skillJSON `json:"skill_vs_r2"`
	SkillR3     *skillJSON `json:"skill_vs_r3"`
	Calibration struct {
		Status  string  `json:"status"`
		ECE     float64 `json:"ece"`
		Answers map[string]struct {
			Intercept float64 `json:"intercept"`
			Slope     float64 `json:"slope"`
		} `json:"answers"`
	} `json:"calibration"`
	Permutation gateJSON `json:"permutation"`
	Transplant  gateJSON `json:"transplant"`
}

type systemCountsJSON struct {
	ID        string `json:"system_id"`
	Forecasts int    `json:"n_forecasts"`
	Targets   int    `json:"n_targets"`
	Admitted  int    `json:"n_r2_admitted"`
	Verdict   string `json:"verdict"`
}

type skillJSON struct {
	Bits float64 `json:"bits"`
	Lo   float64 `json:"lo"`
	Hi   float64 `json:"hi"`
}

type gateJSON struct {
	Status   string     `json:"status"`
	True     float64    `json:"true_bits"`
	Permuted float64    `json:"permuted_bits"`
	Loss     *skillJSON `json:"loss"`
}

type boardJSON struct {
	Participants int `json:"participants"`
	Withdrawn    int `json:"withdrawn"`
	Open         int `json:"open"`
	Awaiting     int `json:"awaiting"`
	Due          int `json:"due"`
	Resolved     int `json:"resolved"`
}
