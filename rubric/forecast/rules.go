package forecast

import "math"

func sum(values []float64) float64 {
	total := 0.0
	for _, v := range values {
		total += v
	}
	return total
}

func log2(x float64) float64 { return math.Log(x) * math.Log2E }

// floored appends p raised to the floor and rescaled, so that one zero cannot cost infinitely many bits.
func floored(into, p []float64, floor float64) []float64 {
	total := flooredSum(p, floor)
	for _, v := range p {
		into = append(into, atLeast(v, floor)/total)
	}
	return into
}

// atLeast is max without its care for NaN, which is measurable here.
func atLeast(v, floor float64) float64 {
	if v < floor {
		return floor
	}
	return v
}

func flooredSum(p []float64, floor float64) float64 {
	total := 0.0
	for _, v := range p {
		total += atLeast(v, floor)
	}
	return total
}

func flooredAt(p []float64, answer int, floor float64) float64 {
	return atLeast(p[answer], floor) / flooredSum(p, floor)
}

// logScore floors p itself.
func logScore(p []float64, outcome int, floor float64) float64 {
	return log2(flooredAt(p, outcome, floor))
}

// brier takes floored probabilities.
func brier(p []float64, outcome int) float64 {
	total := 0.0
	for a, v := range p {
		if a == outcome {
			v--
		}
		total += v * v
	}
	return total
}
