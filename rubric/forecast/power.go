package forecast

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// PowerDraws is how many studies are simulated, which leaves a standard error of at most half a point.
	PowerDraws = 10_000
	// falseAlarm is how often an honest system's canary interval lies above 0.
	falseAlarm = 0.025
)

// Design is a study to be run, of at least two targets and some admitted tasks for each.
type Design struct {
	Targets int
	Tasks   float64
	// Effect is the true skill over R2, in bits.
	Effect float64
	// Calibrated takes the forecaster to be calibrated, whatever the pilot showed.
	Calibrated bool
}

// Power is the chance of the verdict target_specific, and of each of its parts. From a pilot with
// no skill over R3, it is the chance of beats_routine.
type Power struct {
	Credited float64 `json:"power"`
	// Routine is the plain chance that the interval of skill over R2 lies above 0.
	Routine     float64 `json:"beats_routine"`
	Crowd       float64 `json:"beats_crowd"`
	Permutation float64 `json:"permutation_collapses"`
	Transplant  float64 `json:"transplant_collapses"`
	Calibration float64 `json:"calibration_holds"`
	Canary      float64 `json:"no_false_leak"`
	// Stranger is nil for a pilot with no skill over R3.
	Stranger *float64 `json:"beats_stranger"`
}

// Power simulates studies of a design, from the seed of the pilot's settings.
func (p *Pilot) Power(d Design) Power {
	random := rand.New(rand.NewPCG(uint64(p.s.Seed), 0))
	targets, days := float64(d.Targets), max(2, p.daysPerTask*d.Tasks)
	critical, calibrationCritical := studentT(min(targets, days)), studentT(targets)
	expected, spread := p.expect(d)
	directions := spread.root()
	scale := math.Sqrt(float64(p.Admitted) / (targets * d.Tasks))
	margins := figures{lossPermuted: p.s.PermutationMargin, lossTransplanted: p.s.TransplantMargin, overStranger: StrangerMargin}
	if p.Stranger == nil {
		margins[overStranger] = math.Inf(-1)
	}

	var passed figures
	var credited, calibrated, clean float64
	for range PowerDraws {
		luck, variance := drawTargets(random, &directions, d.Targets)
		// The figures share their days, so one draw serves them all.
		daysLuck, daysSpread := random.NormFloat64(), distuv.ChiSquared{K: days - 1, Src: random}.Rand()/(days-1)
		all := 1.0
		for a := range passed {
			ofDays, ofTasks := p.byDay[a]/days, p.within[a][a]/(targets*d.Tasks)
			mean := expected[a] + luck[a] + daysLuck*math.Sqrt(ofDays)
			half := critical * math.Sqrt(variance[a]/targets+max(0, (ofDays+ofTasks)*daysSpread-ofTasks))
			assessable := a != lossPermuted && a != lossTransplanted || p.Transplant != nil
			pass := indicator(assessable && mean-half > margins[a])
			passed[a], all = passed[a]+pass, all*pass
		}
		holds := indicator(p.calibration.holds(random, scale, calibrationCritical, d.Calibrated, p.s))
		quiet := indicator(random.Float64() >= falseAlarm || !p.Canaries)
		credited, calibrated, clean = credited+all*holds*quiet, calibrated+holds, clean+quiet
	}
	power := Power{
		Credited: credited / PowerDraws, Routine: passed[overRoutine] / PowerDraws, Crowd: passed[overCrowd] / PowerDraws,
		Permutation: passed[lossPermuted] / PowerDraws, Transplant: passed[lossTransplanted] / PowerDraws,
		Calibration: calibrated / PowerDraws, Canary: clean / PowerDraws,
	}
	if p.Stranger != nil {
		power.Stranger = new(passed[overStranger] / PowerDraws)
	}
	return power
}

// expect gives the mean and the covariance of one target's figures.
func (p *Pilot) expect(d Design) (mean figures, c covariance) {
	// Bolder forecasts are noisier: a small calibrated gain of g nats has a variance of about 2g.
	bolder := 2 * math.Log2E * max(0, d.Effect-max(0, p.mean[overRoutine]))
	for a := range c {
		// Skill beyond the pilot's is taken to be personal, so it moves every figure alike.
		mean[a] = p.mean[a] + d.Effect - p.mean[overRoutine]
		for b := range c {
			c[a][b] = p.imbalance*p.between[a][b] + (p.within[a][b]+bolder)/d.Tasks
		}
	}
	if p.Stranger != nil {
		// R3 is fitted to the tasks that judge it, which flatters it by half a nat for each weight.
		tasks := float64(d.Targets) * d.Tasks * p.r3Tasks / float64(p.Admitted)
		mean[overStranger] -= p.r3Weights / 2 * math.Log2E * (1/tasks - 1/p.r3Tasks)
	}
	if p.Transplant == nil {
		return mean, c
	}
	others, pilotOthers := float64(d.Targets-1), float64(p.Targets-1)
	// R1 is learnt from the others, and misses a person by 1 + 1/others times their distance from the true crowd.
	mean[overCrowd] += max(0, p.mean[overCrowd]-p.mean[overRoutine]) * ((1+1/others)/(1+1/pilotOthers) - 1)
	// The transplanted lift is a mean over partners. With fewer it is noisier, and noise costs half its variance in nats.
	noise := p.within[overRoutine][overRoutine] * (1/max(1, p.partners*others/pilotOthers) - 1/p.partners)
	mean[lossTransplanted] += noise / (2 * math.Log2E)
	c[lossTransplanted][lossTransplanted] += max(0, noise) / d.Tasks
	return mean, c
}

// drawTargets gives the mean and the sample variances of normal targets centred
// on 0. Bartlett's decomposition draws them exactly, at one cost for any number.
func drawTargets(random *rand.Rand, directions *[figureCount]figures, targets int) (mean, variance figures) {
	freedom := targets - 1
	for j, direction := range directions {
		mean.move(direction, random.NormFloat64()/math.Sqrt(float64(targets)))
		if j >= freedom {
			continue
		}
		var column figures
		column.move(direction, math.Sqrt(distuv.ChiSquared{K: float64(freedom - j), Src: random}.Rand()))
		for _, later := range directions[j+1:] {
			column.move(later, random.NormFloat64())
		}
		for a, v := range column {
			variance[a] += v * v / float64(freedom)
		}
	}
	return mean, variance
}

func (x *figures) move(direction figures, by float64) {
	for a := range x {
		x[a] += by * direction[a]
	}
}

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
// Taken as calibrated, a forecaster keeps only the noise, by which it may still fail.
func (m *calibrationModel) holds(random *rand.Rand, scale, critical float64, calibrated bool, s Settings) bool {
	inside := func(distances []coefficient, from, to float64) bool {
		outside := math.Inf(-1)
		for _, d := range distances {
			if calibrated {
				d.value = 0
			}
			value, half := d.value+scale*d.se*random.NormFloat64(), critical*scale*d.se
			outside = max(outside, from-value-half, value-half-to)
		}
		return outside <= 0
	}
	intercepts, slopes := inside(m.intercepts, -s.InterceptBand, s.InterceptBand), inside(m.slopes, s.SlopeLow-1, s.SlopeHigh-1)
	return intercepts && slopes && (calibrated || m.ece <= s.ECEWarn+tie)
}
