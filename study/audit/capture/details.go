package capture

import "memaudit/study"

// DetailsOf is DetailOf for several cells, as they stand at one moment.
func DetailsOf(s *study.Study, cells []string) ([]*Detail, error) {
	return study.Query(s, func(v *study.View) ([]*Detail, error) {
		details := make([]*Detail, len(cells))
		for i, cell := range cells {
			at, err := v.Place(cell)
			if err != nil {
				return nil, err
			}
			details[i], err = DetailIn(v, at.Run, at.Step)
			if err != nil {
				return nil, err
			}
		}
		return details, nil
	})
}
