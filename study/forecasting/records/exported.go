package records

import (
	"strings"

	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// isExported reports whether a study wrote the record. Baselines fitted to such records alone are weaker
// than those that the study froze, so scoring them again can credit a system that the study did not.
func isExported(row *table.Row) bool {
	inMetadata := strings.Contains(row.Raw(scan.Metadata), scan.OwnTaskType)
	flattened := row.Has(scan.OwnTaskType) || row.Has(scan.Metadata+"."+scan.OwnTaskType)
	scored := row.Has(scan.Admitted) && row.Has("study")
	return inMetadata || flattened || scored || row.Text(scan.Protocol) == scan.OwnProtocol
}

func refuseExported(place string) error {
	return refuse.Because("%s: this was exported from a study, without its series, its history or all its tasks, so it would give other verdicts", place).
		Of(refuse.Exported).Hint("score the whole bundle, by its frozen baselines: `memaudit forecast score DIR`")
}
