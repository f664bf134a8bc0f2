package bundle

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// keptFields are the parts of report.json that no method decides, so that every release must get them from the same rows.
var keptFields = []struct {
	list   []string
	fields []string
}{
	{[]string{"products"}, []string{"id", "name", "planned", "valid", "na", "ne", "pending", "points", "max_points", "percent"}},
	{[]string{"forecasting", "systems"}, []string{"system_id", "n_forecasts", "log_score_bits", "brier"}},
}

// keptDifferences compares those fields in two reports. Its keys are exact, and the last of a repeated one counts, as for any reader.
func keptDifferences(published, recomputed []byte) (found []difference) {
	for _, kept := range keptFields {
		theirs, ours := listAt(published, kept.list), listAt(recomputed, kept.list)
		place := "$." + strings.Join(kept.list, ".")
		if len(theirs) != len(ours) {
			found = append(found, difference{place, fmt.Sprintf("that there are %d", len(theirs)), fmt.Sprint(len(ours))})
			continue
		}
		// Another method may put them in another order, so each of ours is sought by its id.
		id := kept.fields[0]
		for i, own := range ours {
			at := slices.IndexFunc(theirs, func(said object) bool { return jsonDifferences("", said[id], own[id]) == nil })
			if at < 0 {
				at = i
			}
			for _, field := range kept.fields {
				found = append(found, jsonDifferences(fmt.Sprintf("%s[%d].%s", place, at, field), theirs[at][field], own[field])...)
			}
		}
	}
	return found
}

type object = map[string]json.RawMessage

// listAt is empty where the path leads to no list.
func listAt(data json.RawMessage, path []string) (list []object) {
	for _, key := range path {
		var holder object
		_ = json.Unmarshal(data, &holder)
		data = holder[key]
	}
	_ = json.Unmarshal(data, &list)
	return list
}
