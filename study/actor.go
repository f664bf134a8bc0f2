package study

import (
	"encoding/json"
	"io"
	"os"
	"os/user"
	"strings"
	"time"

	"memaudit/storage"
)

// Actor is who the ledger will name.
func (s *Study) Actor() string { return s.actor }

// As gives a handle on the same study that acts under another name.
func (s *Study) As(name string) *Study {
	return &Study{file: s.file, actor: actorOrLogin(name), clockReason: s.clockReason}
}

func actorOrLogin(name string) string {
	name = strings.TrimSpace(strings.ToValidUTF8(name, "\uFFFD"))
	if name != "" {
		return name
	}
	return LoginName()
}

// LoginName is who acts when nobody is named.
func LoginName() string {
	if login, err := user.Current(); err == nil && login.Username != "" {
		return login.Username
	}
	return "unknown"
}

func logEntry(tx *storage.Tx, at time.Time, actor, kind, subject string) {
	tx.Log(at, actor, kind, subject)
	if !strings.EqualFold(actor, LoginName()) {
		tx.Named()
	}
}

// namesPath holds the name that each login gave in the console. It is a
// convenience of this machine, so it lies beside the study and not in it.
func namesPath(study string) string { return study + namesEnding }

const namesEnding = ".names"

func rememberedNames(study string) map[string]string {
	var names map[string]string
	if data, err := os.ReadFile(namesPath(study)); err != nil || json.Unmarshal(data, &names) != nil || names == nil {
		return map[string]string{}
	}
	return names
}

// RememberedName is the name that this login last gave to RememberActor in the study at a path, if any.
func RememberedName(study string) string { return rememberedNames(study)[LoginName()] }

// AsRemembered is As for that name.
func (s *Study) AsRemembered() *Study { return s.As(RememberedName(s.Path())) }

// RememberActor keeps the actor's name for this login.
func (s *Study) RememberActor() error {
	if s.AsRemembered().actor == s.actor {
		return nil
	}
	return ChangeFile(namesPath(s.Path()), func(string) (func(io.Writer) error, error) {
		names := rememberedNames(s.Path())
		names[LoginName()] = s.actor
		return func(w io.Writer) error { return json.NewEncoder(w).Encode(names) }, nil
	})
}
