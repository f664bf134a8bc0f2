package audit

import (
	"slices"

	"memaudit/storage"
)

// Withdrawn is the change to a cell that an amendment takes out of the plan.
const Withdrawn = "withdrawn"

// AnswerTo finds the first amendment since a reviewer's doubt that changed the
// doubted key or its anchors, or withdrew the cell. It is nil while the key stands.
func AnswerTo(flag storage.KeyFlag, amended []storage.AmendedCell) *storage.AmendedCell {
	for i, cell := range amended {
		if cell.Op > flag.Op && cell.Run == flag.Run && cell.Item == flag.Item && (cell.Reopens || cell.Change == Withdrawn) {
			return &amended[i]
		}
	}
	return nil
}

// Superseded reports whether an amended key has sent a corrected cell back to review since.
func Superseded(c storage.Correction, amended []storage.AmendedCell) bool {
	return slices.ContainsFunc(amended, func(cell storage.AmendedCell) bool {
		return cell.Reopens && cell.Op > c.Op && cell.Run == c.Run && cell.Item == c.Item
	})
}
