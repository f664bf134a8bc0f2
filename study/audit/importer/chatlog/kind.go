package chatlog

import (
	"regexp"
	"strings"
)

// Kind is what a message holds. A reader gives every message one, and drops none.
type Kind int

// The first four are turns of the conversation. Nobody saw the others as one.
const (
	Text Kind = iota
	// NoText is a voice note, a photo or a sticker without a caption, or an empty message.
	NoText
	// Placeholder is the app's own words for something that the export leaves out.
	Placeholder
	NotUnderstood

	// Hidden is context that the product adds, and never shows.
	Hidden
	// Internal is reasoning, or traffic with a tool.
	Internal
	// Notice is a remark of the app, such as that a chat is encrypted.
	Notice
	// LaterAttempt is a regenerated reply.
	LaterAttempt
)

// IsTurn reports whether someone sent the message to the other side.
func (k Kind) IsTurn() bool { return k <= NotUnderstood }

// mediaWords are what apps write in place of a file, in the commoner languages.
const mediaWords = `<(?:attached|anhang|adjunto|pièce jointe|allegato|anexado|bijlage) ?: [^>]+>|` +
	`<[^<>]{0,30}(?:omitted|ausgeschlossen|weggelassen|omitid[oa]s?|omis|omessi|ocult[oa]|weggelaten|dahil edilmedi|` +
	`tidak disertakan|pominięto|utelämnats|Без медиа|省略|略去|忽略|メディアなし|미디어|استبعاد الوسائط|मीडिया)[^<>]{0,30}>|` +
	`[^\n]+\.\w{2,5} \((?:file attached|Datei angehängt|archivo adjunto|fichier joint|file allegato|arquivo anexado|bestand bijgevoegd)\)`

var (
	mediaLine = regexp.MustCompile(`(?i)^(?:` + mediaWords +
		`|(?:image|audio|video|video note|sticker|gif|document|contact card) omitted|` +
		`\[(?:image|photo|audio|video|sticker|gif|voice (?:note|message))\])$`)
	goneLine = regexp.MustCompile(`(?i)^(?:this message was deleted|you deleted this message|waiting for this message.*|` +
		`missed (?:voice|video) call|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|se eliminó este mensaje|` +
		`eliminaste este mensaje|ce message a été supprimé|vous avez supprimé ce message|mensagem apagada|` +
		`questo messaggio è stato eliminato|dit bericht is verwijderd)\.?$`)
)

// readPlaceholder tells an app's words from the speaker's, in formats that write both as text. A caption is the message.
func (m *Message) readPlaceholder() {
	first, caption, _ := strings.Cut(m.Text, "\n")
	first = strings.Trim(first, waInvisible+" \r")
	switch media, bare := mediaLine.MatchString(first), strings.TrimSpace(caption) == ""; {
	case media && !bare:
		m.Text = caption
	case media, bare && goneLine.MatchString(first):
		m.Kind = Placeholder
	}
}
