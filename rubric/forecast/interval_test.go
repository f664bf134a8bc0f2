package forecast

import (
	"math/rand/v2"
	"testing"
)

func TestTheIntervalCoversAGainThatDaysShare(t *testing.T) {
	const studies, people, days = 400, 200, 15
	random, covered := rand.New(rand.NewPCG(1, 2)), 0.0
	for range studies {
		var luck [days]float64
		for i := range luck {
			luck[i] = 0.3 * random.NormFloat64()
		}
		var gains tally
		for n := range int32(people * days) {
			gains.add(&slot{target: n / days, day: n % days}, luck[n%days]+random.NormFloat64())
		}
		e := gains.estimate()
		covered += indicator(*e.Lo < 0 && *e.Hi > 0) / studies
	}
	near(t, "coverage", covered, 0.95, 0.03)
}

func TestWhichUnitsAnIntervalNeeds(t *testing.T) {
	var oneDay, onePerson, oneBusyDay tally
	for n := range int32(10) {
		oneDay.add(&slot{target: n}, float64(n))
		onePerson.add(&slot{day: n}, float64(n))
		oneBusyDay.add(&slot{target: n, day: n / 6}, float64(n))
	}
	for i, pooled := range []*tally{&oneDay, &onePerson, &oneBusyDay} {
		if e := pooled.estimate(); e.Lo != nil || pooled.pValue() != nil {
			t.Errorf("case %d has the interval %s", i, phrase(e))
		}
	}
	// The t interval of 0 to 9.
	near(t, "canaries", *oneDay.estimateBy((*tally).byPerson).Hi, 6.665850, 1e-5)
	near(t, "one target", *onePerson.estimateBy((*tally).byDay).Hi, 6.665850, 1e-5)
}
