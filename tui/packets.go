package tui

import (
	"path/filepath"

	"charm.land/huh/v2"

	"memaudit/study/audit/review/packet"
	"memaudit/study/input/table"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

func packQueue(e env, reviewer string) effect {
	ending := packet.Extension
	return askFor("A packet for "+reviewer, func() effect {
		stem := filepath.Join(filepath.Dir(e.study.Path()), safetext.FileName(reviewer))
		return holdKeys(func() (effect, error) {
			packed, err := packet.Pack(e.study, reviewer, unusedName(stem, ending))
			return finished(packed.Summary()), err
		}, itself)
	}, widget.Select("How will they review?", &ending,
		huh.NewOption("With memaudit, on their own machine", packet.Extension),
		huh.NewOption("In a spreadsheet", ".xlsx")).
		Description("The file holds their blinded queue, and nothing else."))
}

func mergePacket(e env) effect {
	return askPath("Merge a reviewer's marks", "The file that they sent back", "A packet, a workbook or a CSV file.", "",
		func(path string) effect {
			merge := func(o table.Options) (packet.Merged, error) { return packet.MergeEncoded(e.study, path, o.Encoding) }
			return freeKeysToReadFile("Merging", merge, func(merged packet.Merged) effect {
				if merged.Marks+merged.Already == 0 {
					merged.Warnings = append(merged.Warnings, "it may be the copy that you sent, and not the one that came back")
				}
				return finished(merged.Summary(), merged.Warnings...)
			})
		})
}
