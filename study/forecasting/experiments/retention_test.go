package experiments

import (
	"fmt"
	"testing"

	"memaudit/study/plan"
)

func TestMemoryAndTierAreSeenApart(t *testing.T) {
	arms := []arm{
		system("s", func(a *arm) { a.Arms.MemoryByTier = true }), system("s.off", memoryOff),
		system("s.L0", tier("L0")), system("s.L0-off", tier("L0"), memoryOff),
	}
	rows := of(arms...).MemoryByTier[0].Rows
	expect(t, rows, func(r TierRow) string { return pairing(r.Memory) }, "s.L0 > s.L0-off", "s > s.off")
	expect(t, []*Contrast{rows[1].WithMemory, rows[1].WithoutMemory}, pairing, "s > s.L0", "s.off > s.L0-off")
	if rows[0].WithMemory != nil || of(arms[1:]...).MemoryByTier != nil {
		t.Error("a gain or a grid came from arms that are not there")
	}
}

func TestSkillPerByteUsesMeasuredBytesAndOnlyGatedSkill(t *testing.T) {
	keep := func(policy plan.Retention) trait { return func(a *arm) { a.Keep = policy } }
	board := stated(system("s", spends(1, 5)), system("s.week", keep("7d")), system("s.day", keep("1d"), ungated))
	board.KeptBytes = map[string]float64{"s": 100, "s.week": 10, "s.day": 1}
	x := Of(board, nil)
	expect(t, x.PerByte, func(row PerByte) string {
		if row.BitsPerUnit == nil {
			return "none"
		}
		return fmt.Sprintf("%.3g %v", *row.BitsPerUnit, row.Measured)
	}, "0.001 true", "0.01 true", "none")
	expect(t, x.Retention, func(v Variant) string { return pairing(v.Loss) }, "s > s.week", "s > s.day")
}

func TestRankedMemoriesAreComparedWithTheFullSystemOnly(t *testing.T) {
	rank := func(n int) trait { return func(a *arm) { a.WithheldRank = n } }
	x := of(system("s"), system("s.1", rank(1)), system("s.2", rank(2)))
	expect(t, x.along(plan.WithheldFactor), func(c *Contrast) string { return c.On + " > " + c.off.withheldName() },
		"s > most shown no. 1", "s > most shown no. 2")
}
