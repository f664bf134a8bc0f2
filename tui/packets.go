package tui

import (
	"path/filepath"

	"charm.land/huh/v2"

	"memaudit/study/audit/review/packet"
	"memaudit/study/text/safetext"
)

func packQueue(e env, reviewer string) effect {
	ending := packet.Extension
	return ask("A packet for "+reviewer, func() effect {
		stem := filepath.Join(filepath.Dir(e.study.Path()), safetext.FileName(reviewer))
		return load(func() (packet.Packed, error) { return packet.Pack(e.study, reviewer, unusedName(stem, ending)) },
			func(packed packet.Packed) effect { return all(pop, receiptNotice(packed.Summary(), nil)) })
	}, func() []*huh.Group {
		return group(
			huh.NewSelect[string]().Title(
				"How will they review?",
			).Description(
				"The file holds their blinded queue, and nothing else.",
			).Value(
				&ending,
			).Options(
				huh.NewOption("With memaudit, on their own machine", packet.Extension),
				huh.NewOption("In a spreadsheet", ".xlsx"),
			),
		)
	})
}

func mergePacket(e env) effect {
	return askPath(
		"Merge a reviewer's marks",
		"The file that they sent back",
		"A packet, a workbook or a CSV file.",
		"",
		func(path string) effect {
			return write(func() (packet.Merged, error) { return packet.Merge(e.study, path) },
				func(merged packet.Merged) effect {
					if merged.Marks+merged.Already == 0 {
						merged.Warnings = append(merged.Warnings, "it may be the copy that you sent, and not the one that came back")
					}
					return all(pop, receiptNotice(merged.Summary(), merged.Warnings))
				})
		},
	)
}
