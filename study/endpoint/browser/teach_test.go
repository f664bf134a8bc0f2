package browser_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"memaudit/study/endpoint/browser"
	"memaudit/study/studytest/chatpage"
)

func TestATaughtPageIsDrivenInAnotherAccount(t *testing.T) {
	chatpage.Unseen(t)
	site := chatpage.Serve(t, habits{Teacher: true, Shadow: true, ButtonOnly: true, Renamed: true, Greeting: "Hello."})
	site.Reply(func(message string) pieces {
		return pieces{{HTML: "<p>" + message + "</p>", AfterMS: 150}, {HTML: fmt.Sprintf("<p>%s</p>", message[:4]), Bubble: true, AfterMS: 400}}
	})
	taught, err := browser.Teach(t.Context(), browser.Lesson{Profile: profile(t), Address: site.URL, Patience: patient})
	check(t, err)
	var sent []string
	for _, turn := range taught.Turns {
		sent = append(sent, turn.Message)
		if want := []string{turn.Message, strings.TrimSpace(turn.Message[:4])}; !slices.Equal(turn.Bubbles, want) {
			t.Errorf("read %q, want %q", turn.Bubbles, want)
		}
	}
	page := taught.Page
	if len(sent) != 3 || !slices.Equal(site.Received(), sent) || page.Busy != ".is-typing" || page.Still != "" || page.Send != "button.go" {
		t.Fatalf("taught %+v by sending %q", page, site.Received())
	}

	site.Become(habits{Shadow: true, ButtonOnly: true, Renamed: true})
	chat := visit(t, site, page, patient)
	got, err := say(t, site, chat, "A list?", pieces{{HTML: "<ul><li>a</li>"}, {HTML: "<li>b</li></ul>", AfterMS: 800}})
	if err != nil || !slices.Equal(got.Bubbles, []string{"- a\n- b"}) {
		t.Errorf("got %q, %v by %+v", got.Bubbles, err, page)
	}
	check(t, chat.NewChat(t.Context(), []string{"A list?"}))
}

func TestARunsAccountIsSentNoTestMessage(t *testing.T) {
	chatpage.Unseen(t)
	const fact = "My tortoise is called Quince."
	site := chatpage.Serve(t, habits{OneAccount: true})
	_, err := say(t, site, visit(t, site, chatpage.Parts(), patient), fact, pieces{{HTML: "Sweet."}})
	check(t, err)
	<-site.Heard
	site.Become(habits{OneAccount: true, Teacher: true})
	// The page's teacher passes on the panel's complaint, and then gives up.
	ctx, giveUp := context.WithCancel(t.Context())
	heard := make(chan string, 1)
	go func() {
		heard <- <-site.Heard
		giveUp()
	}()
	_, err = browser.Teach(ctx, browser.Lesson{Profile: profile(t), Address: site.URL, Patience: patient, Sent: []string{fact}})
	if said := <-heard; !errors.Is(err, browser.ErrAbandoned) || !strings.Contains(said, "belongs to a run") {
		t.Errorf("it ended with %v, after %q", err, said)
	}
}
