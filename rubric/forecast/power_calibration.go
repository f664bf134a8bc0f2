package forecast

import (
	"math"
	"math/rand/v2"
)

// calibrationModel is a pilot's calibration, from which a larger study's is drawn.
type calibrationModel struct {
	// intercepts and slopes hold the distance from perfect, for each stratum and answer.
	intercepts, slopes []coefficient
	// ece is the worst among the strata large enough to measure it.
	ece float64
}

func calibrationOf(r *SystemResult) (m calibrationModel) {
	for _, stratum := range r.Strata {
		if stratum.NForecasts >= minForECE {
			m.ece = max(m.ece, *stratum.Calibration.ECE)
		}
		for _, answer := range stratum.Answers {
			fit := stratum.Calibration.Answers[answer]
			if fit.InterceptHi != nil {
				m.intercepts = append(m.intercepts,
					coefficient{*fit.Intercept, (*fit.InterceptHi - *fit.Intercept) / studentT(stratum.NTargets)})
			}
			if fit.SlopeHi != nil {
				m.slopes = append(m.slopes, coefficient{*fit.Slope - 1, (*fit.SlopeHi - *fit.Slope) / studentT(stratum.NTargets)})
			}
		}
	}
	shrink(m.intercepts)
	shrink(m.slopes)
	return m
}

// shrink takes out the share of each distance that noise explains. Taken at
// face value, a small pilot's noise would fail every large study.
func shrink(distances []coefficient) {
	excess := 0.0
	for _, d := range distances {
		excess += (d.value*d.value - d.se*d.se) / float64(len(distances))
	}
	for i, d := range distances {
		if excess <= 0 {
			distances[i].value = 0
		} else {
			distances[i].value *= excess / (excess + d.se*d.se)
		}
	}
}

// holds draws a study whose standard errors are scale times the pilot's, and says whether it escapes Fail.
func (m *calibrationModel) holds(random *rand.Rand, scale, critical float64, s Settings) bool {
	inside := func(distances []coefficient, from, to float64) bool {
		outside := math.Inf(-1)
		for _, d := range distances {
			value, half := d.value+scale*d.se*random.NormFloat64(), critical*scale*d.se
			outside = max(outside, from-value-half, value-half-to)
		}
		return outside <= 0
	}
	intercepts, slopes := inside(m.intercepts, -s.InterceptBand, s.InterceptBand), inside(m.slopes, s.SlopeLow-1, s.SlopeHigh-1)
	return intercepts && slopes && m.ece <= s.ECEWarn+tie
}

// perfect keeps only the noise, by which even a calibrated forecaster may fail.
func (m *calibrationModel) perfect() (p calibrationModel) {
	for _, d := range m.intercepts {
		p.intercepts = append(p.intercepts, coefficient{se: d.se})
	}
	for _, d := range m.slopes {
		p.slopes = append(p.slopes, coefficient{se: d.se})
	}
	return p
}
