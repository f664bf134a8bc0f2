package chatlog

import (
	"encoding/json"
	"regexp"
	"strings"
)

// gptReference says what ChatGPT's page showed for a marker.
type gptReference struct {
	Matched string `json:"matched_text"`
	Alt     *string
}

// gptMarker may lack its end in a reply that was interrupted.
var gptMarker = regexp.MustCompile(`\x{e200}[^\x{e200}\x{e201}]*\x{e201}|\x{e200}[^\x{e200}\x{e201}\n]*$`)

// asShown gives a reply as its reader saw it, or nothing if it has no markers.
func asShown(text string, references []gptReference) string {
	if !strings.Contains(text, "\ue200") {
		return ""
	}
	alts := map[string]string{}
	for _, reference := range references {
		if reference.Alt != nil {
			alts[reference.Matched] = *reference.Alt
		}
	}
	shown := gptMarker.ReplaceAllStringFunc(text, func(marker string) string {
		if alt, known := alts[marker]; known {
			return alt
		}
		// An entity holds its own name, after its category. Other markers are citations and widgets.
		var entity []string
		fields, named := strings.CutPrefix(strings.Trim(marker, "\ue200\ue201"), "entity\ue202")
		_ = json.Unmarshal([]byte(fields), &entity) // A number among the fields leaves the strings read.
		if named && len(entity) > 1 {
			return entity[1]
		}
		return ""
	})
	if strings.TrimSpace(shown) == "" {
		return "(no text)"
	}
	return shown
}
