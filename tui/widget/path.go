package widget

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// CleanPath undoes the quoting that terminals add to a dropped file, and expands ~.
func CleanPath(typed string) string {
	typed = strings.TrimSpace(typed)
	if _, err := os.Lstat(typed); err == nil {
		return typed
	}
	path := strings.Trim(typed, `'"`)
	if filepath.Separator == '/' {
		path = strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")", `\'`, "'").Replace(path)
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// Completion is what all the names that start like the typed path go on with.
func Completion(typed string) string {
	folder, start := filepath.Split(CleanPath(typed))
	entries, _ := os.ReadDir(cmp.Or(folder, "."))
	var rests []string
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), start); ok && typed != "" {
			if entry.IsDir() && rest != "" {
				rest += string(filepath.Separator)
			}
			rests = append(rests, rest)
		}
	}
	if len(rests) == 0 {
		return ""
	}
	// The names are sorted, so the first and the last have the least in common.
	common, last := rests[0], rests[len(rests)-1]
	for !strings.HasPrefix(last, common) || !utf8.ValidString(common) {
		common = common[:len(common)-1]
	}
	return common
}
