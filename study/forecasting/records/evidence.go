package records

import (
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
)

// EvidenceTier reads L2 or 2. It is NoTier for an empty field, and with a fault for any other text.
func EvidenceTier(row *table.Row, name string) forecast.Tier {
	text := row.Optional(name)
	tier := forecast.ParseTier("L" + table.Whole(strings.TrimPrefix(strings.ToUpper(text), "L")))
	if tier == forecast.NoTier && text != "" {
		row.Fault(name, "%q is no tier; write L0 to L6", text)
	}
	return tier
}

// Memory says which memory an item of evidence belongs to. Its zero value is raw evidence, which belongs to none.
type Memory struct {
	Name string
	// Own is set for an item that is a memory by itself.
	Own bool
}

// ParseMemory reads yes, no or a name.
func ParseMemory(text string) Memory {
	switch strings.ToLower(text) {
	case "true", "yes", "1", "1.0", "wahr", "vrai":
		return Memory{Own: true}
	case "false", "no", "0", "0.0", "falsch", "faux":
		return Memory{}
	}
	return Memory{Name: text}
}

// Of is the name under which an item's memory is stored.
func (m Memory) Of(evidenceID string) string {
	if m.Own {
		return evidenceID
	}
	return m.Name
}
