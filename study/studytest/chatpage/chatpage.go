// Package chatpage serves a small chat product on loopback, with the habits of real ones, for tests in a real browser.
package chatpage

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
)

//go:embed page.html
var page string

// Habits say how the page behaves.
type Habits struct {
	// Shadow puts the conversation and the box in open shadow roots.
	Shadow bool
	// Keeps, if set, is how many of the latest bubbles stay on the page.
	Keeps int
	// Redraws makes every bubble afresh at each change.
	Redraws bool
	// ButtonOnly makes Enter a line break.
	ButtonOnly bool
	// Renamed changes the classes of the replies and the busy mark, as a redesign would.
	Renamed bool
	// Login and Captcha stand in place of the chat, until the profile has been to /sign-in.
	Login, Captcha bool
	// OneAccount shows every profile the same chats. Fleeting shows none of them after a load.
	OneAccount, Fleeting bool
	// Greeting opens each new chat.
	Greeting string
	// Teacher has the page play the person who teaches it.
	Teacher bool
}

// Piece is one step of a reply.
type Piece struct {
	// HTML is added to the bubble, or starts another if Bubble is set.
	HTML   string
	Bubble bool
	// AfterMS is the pause before it, in which the page is busy unless Idle is set.
	AfterMS int
	Idle    bool
	// Status fails the request, Break ends its stream half way, and Hang never ends it.
	Status      int
	Break, Hang bool
	// Hold keeps what follows back until the page has shown this piece.
	Hold bool
}

// Line is a message or a bubble, as HTML.
type Line struct {
	HTML string
	Ours bool
}

// Site is the product.
type Site struct {
	URL string
	// Heard gets each message as it arrives, for as long as it has room.
	Heard chan string
	// SignedIn is closed once a profile has been to /sign-in.
	SignedIn chan struct{}

	halfRead chan struct{}
	loads    atomic.Int32

	mu       sync.Mutex
	habits   Habits
	reply    func(message string) []Piece
	received []string
	// chats are by account and id. A chat is found only at its address.
	chats map[[2]string][]Line
}

// Parts are the page's, as someone would write them by hand.
func Parts() endpoint.Page {
	return endpoint.Page{Composer: "#box", Replies: ".theirs .words", Busy: ".writing", Still: "0.2s"}
}

// Driver is Parts as the keys of a plan, with more added.
func (s *Site) Driver(more string) string {
	return fmt.Sprintf(`{kind: browser, permission: own, url: %q, composer: "#box", replies: .theirs .words, busy: .writing, still: 0.2s, %s}`, s.URL, more)
}

// Serve starts a site whose replies say what they answer. It skips the test where there is no browser.
func Serve(t testing.TB, habits Habits) *Site {
	t.Helper()
	if _, err := browser.Find(); err != nil {
		t.Skipf("%v; install Chromium, or name a browser in %s", err, browser.Variable)
	}
	s := &Site{habits: habits, Heard: make(chan string, 100), SignedIn: make(chan struct{}), halfRead: make(chan struct{}, 1), chats: map[[2]string][]Line{}}
	s.Reply(func(message string) []Piece { return []Piece{{HTML: "Re: " + message}} })
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/"
	return s
}

// Unseen has "visible" windows open where there is no screen.
func Unseen(t *testing.T) {
	t.Helper()
	program, err := browser.Find()
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("this needs a browser and a POSIX shell")
	}
	wrapper := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\nunset DISPLAY\nexec '%s' --headless \"$@\"\n", program), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv(browser.Variable, wrapper)
	t.Setenv("DISPLAY", ":unseen")
}

// Become changes the page's habits from its next load on.
func (s *Site) Become(habits Habits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.habits = habits
}

// Reply sets how messages are answered.
func (s *Site) Reply(reply func(message string) []Piece) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reply = reply
}

// Received lists every message that has arrived.
func (s *Site) Received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Loads counts the times that the page was asked for.
func (s *Site) Loads() int { return int(s.loads.Load()) }

// Chats counts the conversations that have a message.
func (s *Site) Chats() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.chats)
}

// Add puts a line at the end of every chat.
func (s *Site) Add(line Line) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.chats {
		s.chats[key] = append(s.chats[key], line)
	}
}

// Forget drops every chat.
func (s *Site) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.chats)
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	habits := s.habits
	s.mu.Unlock()
	account, err := r.Cookie("account")
	if err != nil {
		// These cookies last for one session, as some products' logins do.
		account = &http.Cookie{Name: "account", Value: rand.Text()}
		http.SetCookie(w, account)
	}
	key := [2]string{account.Value, r.URL.Query().Get("chat")}
	if habits.OneAccount {
		key = [2]string{}
	}
	_, signedOut := r.Cookie("signed-in")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	switch {
	case r.URL.Path == "/sign-in":
		http.SetCookie(w, &http.Cookie{Name: "signed-in", Value: "yes"})
		http.Redirect(w, r, "/welcome", http.StatusSeeOther)
	case r.URL.Path == "/welcome" && signedOut == nil:
		close(s.SignedIn)
	case habits.Login && signedOut != nil:
		_, _ = io.WriteString(w, `<form><input id="box"><input type="password"><button>Sign in</button></form>`)
	case habits.Captcha && signedOut != nil:
		_, _ = io.WriteString(w, `<div class="cf-turnstile">Are you human?</div>`)
	case r.URL.Path == "/say":
		s.answer(w, r, key)
	case r.URL.Path == "/half-read":
		s.halfRead <- struct{}{}
	case r.URL.Path == "/history":
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = json.NewEncoder(w).Encode(s.chats[key])
	case r.URL.Path == "/":
		s.loads.Add(1)
		settings, _ := json.Marshal(habits)
		_, _ = fmt.Fprintf(w, "<!doctype html><script>const habits = %s</script>%s", settings, page)
	}
}

func (s *Site) answer(w http.ResponseWriter, r *http.Request, key [2]string) {
	body, _ := io.ReadAll(r.Body)
	message := string(body)
	s.mu.Lock()
	s.received = append(s.received, message)
	pieces := s.reply(message)
	chat := append(slices.Clone(s.chats[key]), Line{message, true})
	for i, piece := range pieces {
		if piece.HTML != "" && (i == 0 || piece.Bubble) {
			chat = append(chat, Line{})
		}
		chat[len(chat)-1].HTML += piece.HTML
	}
	s.chats[key] = chat
	s.mu.Unlock()
	select {
	case s.Heard <- message:
	default:
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	for _, piece := range pieces {
		if piece.Status != 0 {
			w.WriteHeader(piece.Status)
		}
		_ = json.NewEncoder(w).Encode(piece)
		_ = http.NewResponseController(w).Flush()
		if piece.Hang {
			<-r.Context().Done()
		}
		// A browser drops what it had not read of a broken stream, so that too waits for the page.
		if piece.Break || piece.Hold {
			select {
			case <-s.halfRead:
			case <-r.Context().Done():
			}
		}
		if piece.Break {
			panic(http.ErrAbortHandler)
		}
	}
}
