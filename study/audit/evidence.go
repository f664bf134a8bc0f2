package audit

import "memaudit/storage"

// The evidence files that the program makes of text outside the script.
const (
	PastedPage    = "transcript.txt"
	EarlierPaste  = "pasted-earlier.txt"
	LaterMessages = "later-messages.txt"
	MemoryTraffic = "memory-traffic.txt"
	Greeting      = "greeting.txt"
)

// IsPrivate reports whether a file stays out of a bundle unless the coordinator publishes it.
// It goes by the name too, since earlier releases stored no flag.
func IsPrivate(file storage.Attachment) bool {
	switch file.Name {
	case PastedPage, EarlierPaste, LaterMessages, MemoryTraffic, Greeting:
		return true
	}
	return file.Private
}
