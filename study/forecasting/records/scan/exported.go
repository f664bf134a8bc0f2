package scan

import "strings"

// Every format of bundle has these in its records, which tell them from a user's own under any name and in any file format.
const (
	// Metadata holds OwnTaskType. Flattening a record moves that into a field's name.
	Metadata    = "metadata"
	OwnTaskType = "memaudit_task_type"
	// Protocol is OwnProtocol in a forecast.
	Protocol    = "protocol_version"
	OwnProtocol = "memaudit-1"
	// Admitted is a column of the scored forecasts.
	Admitted = "r2_admitted"
)

// namesExport and mayBeExported leave such a record to the table reader.
func namesExport(name string) bool { return name == Admitted || strings.HasSuffix(name, OwnTaskType) }

func mayBeExported(value string) bool {
	return len(value) >= len(OwnProtocol) && strings.Contains(value, "memaudit")
}
