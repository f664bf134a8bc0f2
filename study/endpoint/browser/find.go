package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Variable names the browser to use, where it is not in a usual place.
const Variable = "MEMAUDIT_BROWSER"

// Find gives the path of the user's browser. Nothing is ever downloaded.
func Find() (string, error) {
	if named := os.Getenv(Variable); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault(NoBrowser, "the browser that %s names cannot be run", Variable)
		}
		return path, nil
	}
	for _, candidate := range usualPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault(NoBrowser, "no Chrome, Chromium or Edge was found on this machine")
}

// usualPlaces has whole paths as well as names, since cron's PATH is short.
func usualPlaces() []string {
	places := []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "chrome", "msedge"}
	switch runtime.GOOS {
	case "darwin":
		for _, folder := range []string{"/", os.Getenv("HOME")} {
			for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				places = append(places, filepath.Join(folder, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			for _, app := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
				places = append(places, filepath.Join(os.Getenv(folder), app))
			}
		}
	default:
		places = append(places, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/usr/local/bin/chromium", "/snap/bin/chromium")
	}
	return places
}
