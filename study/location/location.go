// Package location recognises folders in which an SQLite file is not safe.
package location

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// syncedNames start the names of folders that a sync client manages.
var syncedNames = []string{
	"dropbox", "onedrive", "google drive", "googledrive", "my drive", "icloud", "mobile documents", "cloudstorage",
	"nextcloud", "owncloud", "box sync",
}

// syncMarkers are left by sync clients at the top of their folders.
var syncMarkers = []string{".dropbox.cache", ".stfolder", ".sync", ".nextcloudsync.log", ".owncloudsync.log"}

// Warnings says why a study should not lie at path, if it should not. A sync
// client copies the file and its log at different moments, and a network folder
// breaks SQLite's locks; either can lose recorded work.
func Warnings(path string) []string {
	const remedy = "keep it on a local disk, and put copies made by `memaudit backup` there instead"
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	if onNetwork(folder) {
		return []string{"the study lies in a network folder, which can lose work; " + remedy}
	}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if isSynced(folder) {
			return []string{fmt.Sprintf("the study lies in a synced folder (%s), which can lose work; %s", filepath.Base(folder), remedy)}
		}
	}
	return nil
}

func isSynced(folder string) bool {
	for _, name := range syncedNames {
		if strings.HasPrefix(strings.ToLower(filepath.Base(folder)), name) {
			return true
		}
	}
	for _, marker := range syncMarkers {
		if _, err := os.Lstat(filepath.Join(folder, marker)); err == nil {
			return true
		}
	}
	return false
}
