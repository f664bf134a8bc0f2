package packet

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"memaudit/study"
	"memaudit/study/audit/review"
)

// Compatibility: a packet from a format-1 memaudit has a check of three parts, whose last is a hash of
// the whole masked card. That card is frozen here, field for field. Never change it.
type releasedCard struct {
	Code      string `json:"code"`
	Round     int    `json:"round"`
	Dimension string `json:"dimension"`
	Channel   string `json:"channel"`
	Prompt    string `json:"prompt"`
	Response  string `json:"response"`
	Key       string `json:"key"`
	Anchors   struct {
		Correct string `json:"2,omitempty"`
		Partial string `json:"1,omitempty"`
		Failed  string `json:"0,omitempty"`
	} `json:"anchors"`
	Facts []string `json:"facts"`
}

func (r returned) againstReleased(v *study.View, cell *review.Blinded, original review.Original) (condition, error) {
	protocol, err := v.Protocol()
	if err != nil {
		return altered, err
	}
	mask, probe := protocol.Plan.ExactMasker(protocol.Plans...).Mask, original.Probe
	card := releasedCard{
		Code: cell.Code, Round: int(cell.Round), Dimension: string(probe.Dimension), Channel: string(probe.Channel),
		Prompt: mask(original.Prompt), Response: mask(original.Response), Key: mask(probe.Key), Facts: []string{},
	}
	card.Anchors.Correct = mask(probe.Anchors.Correct)
	card.Anchors.Partial = mask(probe.Anchors.Partial)
	card.Anchors.Failed = mask(probe.Anchors.Failed)
	for _, fact := range original.Facts {
		card.Facts = append(card.Facts, mask(fact))
	}
	encoded, _ := json.Marshal(card) // Strings and numbers always encode.
	switch {
	case parseCheck(r.Check).original != fmt.Sprintf("%x", sha256.Sum256(encoded))[:8]:
		return amended, nil
	case !r.showsCard(&review.Blinded{Prompt: card.Prompt, Response: card.Response, Key: card.Key}):
		return altered, nil
	}
	return intact, nil
}
