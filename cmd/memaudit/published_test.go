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
