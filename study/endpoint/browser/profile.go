package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// Profile is the whole path of the folder in which the browser keeps one account's logins and chats.
type Profile string

// launchFlags are the same for a person's window and a driven one, which must read each other's cookies.
var launchFlags = []string{
	"no-first-run", "no-default-browser-check", "hide-crash-restore-bubble",
	// The browser is to talk to the product alone.
	"disable-background-networking", "disable-component-update", "disable-sync", "disable-default-apps", "disable-breakpad",
	// Cron has no keyring to unlock.
	"password-store=basic", "use-mock-keychain",
	// Without this, a login that lasts for one session ends when its window closes.
	"restore-last-session",
}

// take makes the folder, which only its owner may enter, and keeps others out until release is called.
func (p Profile) take() (release func(), err error) {
	folder := string(p)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	for _, private := range []string{filepath.Dir(folder), folder} {
		if err := os.Chmod(private, 0o700); err != nil {
			return nil, err
		}
	}
	lock := flock.New(filepath.Join(folder, "memaudit.lock"))
	alone, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !alone {
		return nil, errInUse
	}
	// The last session's cookies are wanted, and its tabs are not: each would be a second copy of the chat.
	for _, tabs := range []string{"Sessions", "Sessions_Encrypted"} {
		if err := os.RemoveAll(filepath.Join(folder, "Default", tabs)); err != nil {
			_ = lock.Unlock()
			return nil, err
		}
	}
	return func() { _ = lock.Unlock() }, nil
}

var errInUse = fault(ProfileInUse, "its browser profile is open in another window")

// heldByABrowser looks for the browser's own lock. One that a kill left behind is cleared by the next start,
// so this means something only after a start has failed.
func (p Profile) heldByABrowser() bool {
	for _, name := range []string{"SingletonLock", "lockfile"} {
		if _, err := os.Lstat(filepath.Join(string(p), name)); err == nil {
			return true
		}
	}
	return false
}

func requireDisplay() error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault(NoBrowser, "there is no screen on which to open a browser window")
	}
	return nil
}

// SignIn opens an ordinary window on the profile, which nothing drives, and returns once the person has closed it.
func (p Profile) SignIn(ctx context.Context, address string) error {
	program, err := Find()
	if err != nil {
		return err
	}
	if err := requireDisplay(); err != nil {
		return err
	}
	release, err := p.take()
	if err != nil {
		return err
	}
	defer release()
	args := []string{"--user-data-dir=" + string(p)}
	for _, flag := range launchFlags {
		args = append(args, "--"+flag)
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It will not start as root otherwise.
	}
	window := exec.CommandContext(ctx, program, append(args, "--", address)...)
	// Asked to end, a browser saves its cookies first.
	window.Cancel = func() error { return window.Process.Signal(os.Interrupt) }
	window.WaitDelay = closingTime
	if err := window.Run(); err != nil && ctx.Err() == nil {
		return fault(NoBrowser, "the browser ended with an error (%v)", window.ProcessState)
	}
	return nil
}
