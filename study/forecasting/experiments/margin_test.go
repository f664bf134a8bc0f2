package experiments

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTheLockedMarginDecidesTheSufficientTier(t *testing.T) {
	board := stated(system("a"), system("a.L0", tier("L0"), skill(0.07)))
	says(t, text(Of(board, nil).tierAnswer()), "L2, the lowest within 0.01 bits")
	if encoded, err := json.Marshal(board.Settings); err != nil || strings.Contains(string(encoded), "tier_margin") {
		t.Errorf("a margin that no plan names would be hashed: %s, %v", encoded, err)
	}
	board.Settings.TierMargin = new(0.05)
	says(t, text(Of(board, nil).tierAnswer()), "L0, the lowest within 0.05 bits")
}
