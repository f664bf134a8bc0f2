package experiments

import (
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// perByteAnswer charts measured and declared bytes apart, since they do not count the same thing.
func (x *Experiments) perByteAnswer() document.Document {
	d := variantsDocument(x.Retention)
	if bars, sized := x.perByteBars(true); sized {
		d.Add(document.Subheading("Gated skill for each byte kept"), bars)
		d.Say(document.Faint, "The harness measured these bytes: the evidence text kept about one person, on average, at the time of a forecast.")
	}
	if bars, sized := x.perByteBars(false); sized {
		d.Add(document.Subheading("Gated skill for each stored byte"), bars)
	}
	return d
}

func (x *Experiments) perByteBars(measured bool) (bars document.Bars, sized bool) {
	for _, row := range x.PerByte {
		if row.Measured != measured {
			continue
		}
		unit := ""
		if row.StoredBytes != nil {
			sized, unit = true, "a byte, of "+words.Size(int64(*row.StoredBytes))
		}
		ratioBar(&bars, row.SystemID, row.Ratio, unit)
	}
	return bars, sized
}
