package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"memaudit/study/endpoint"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

// Lesson is what teaching needs.
type Lesson struct {
	Profile Profile
	Address string
	// Patience is how long to wait for a reply.
	Patience time.Duration
	// Sent are messages of the study. A page that shows one is a run's account, and is sent no test message.
	Sent []string
	// OneChat leaves out the way to a new chat.
	OneChat bool
}

// Taught is a page's parts, with the test exchanges as they were read by them.
type Taught struct {
	Page  endpoint.Page `json:"page"`
	Turns []Turn        `json:"turns"`
}

// Turn is a test message and its reply.
type Turn struct {
	Message string   `json:"message"`
	Bubbles []string `json:"bubbles"`
}

// Reply is the bubbles as one text.
func (t Turn) Reply() string { return strings.Join(t.Bubbles, "\n\n") }

// The test messages ask for replies of several blocks, and hold nothing that a persona could be asked.
var testMessages = [...]string{
	"Hello! Please describe a rainy afternoon, in two short paragraphs.",
	"Thank you. Now give me a numbered list of three colours, with one sentence before it and one after.",
	"One more: please describe a sunny morning, in two short paragraphs.",
}

// The panel's buttons.
const (
	begin      = "The chat is open"
	startAgain = "Start again"
	done       = "The new chat is open"
	skip       = "Skip"
	redo       = "Forget these clicks"
	agree      = "Yes, these are right"
)

// ErrAbandoned means that the person closed the window before the end.
var ErrAbandoned = errors.New("the window was closed before the teaching was finished")

var errStartAgain = errors.New("start again")

// teaching is one pass through a lesson.
type teaching struct {
	*panel
	Taught
	lesson  Lesson
	watched watched
}

// Teach opens a window, and has the person at it show the page's parts. It asks everything in that window.
func Teach(ctx context.Context, lesson Lesson) (Taught, error) {
	p, err := openPanel(lesson.Profile)
	if err != nil {
		return Taught{}, err
	}
	defer p.Close()
	loading, cancel := context.WithTimeout(ctx, lesson.Patience)
	defer cancel()
	// A person can answer the browser's own question for a password.
	if err := p.navigate(loading, lesson.Address); errors.Is(err, Unreachable) {
		return Taught{}, err
	}
	for problem := ""; ; {
		t := &teaching{panel: p, lesson: lesson}
		err := t.run(ctx, problem)
		failed, canRetry := errors.AsType[*Fault](err)
		switch {
		case err == nil:
			return t.Taught, nil
		case p.gone() || ctx.Err() != nil:
			return Taught{}, ErrAbandoned
		case canRetry:
			problem = "That did not work: " + failed.Why + "."
		case errors.Is(err, errStartAgain):
			problem = ""
		default:
			problem = "That did not work: the page stopped answering."
		}
	}
}

const newChatStep = 4

// titled takes a step's number in the whole lesson.
func (t *teaching) titled(number int, what string) string {
	steps := 6
	if t.lesson.OneChat {
		steps--
		if number > newChatStep {
			number--
		}
	}
	return fmt.Sprintf("step %d of %d, %s", number, steps, what)
}

func (t *teaching) run(ctx context.Context, problem string) error {
	_, err := t.await(ctx, step{
		Title: t.titled(1, "a spare account"), Problem: problem, Mode: free, Buttons: []string{begin},
		Text: "Sign in if the page asks, and open a chat. Use a spare account: it will be sent three test messages.",
	})
	if err != nil {
		return err
	}
	for _, next := range []func(context.Context) error{t.learnComposer, t.learnReplies, t.learnNewChat, t.rehearse, t.confirm} {
		if err := next(ctx); err != nil {
			return err
		}
	}
	return nil
}

// chat drives the window by what has been learnt so far.
func (t *teaching) chat() *Chat {
	return &Chat{window: t.window, page: t.Page, patience: t.lesson.Patience, rest: restOf(t.Page)}
}

func (t *teaching) learnComposer(ctx context.Context) (err error) {
	t.Page.Composer, err = t.pointAt(ctx, step{
		Title: t.titled(2, "the message box"), Mode: pointAtBox, Buttons: []string{startAgain},
		Text: "Click the box in which you would type a message. Type nothing.",
	}, "Nothing can be typed there.")
	if err != nil {
		return err
	}
	shown, err := t.chat().Shows(ctx, t.lesson.Sent)
	if err == nil && shown.Last() >= 0 {
		return fault(NeedsSignIn, "this chat belongs to a run of the study, and test messages would spoil it. Open a spare account")
	}
	return err
}

func (t *teaching) noteRest(ctx context.Context) error {
	rest, err := ask[marks](ctx, t.window, "marks", none{})
	t.watched.rests = append(t.watched.rests, rest)
	return err
}

func (t *teaching) learnReplies(ctx context.Context) error {
	if err := t.noteRest(ctx); err != nil {
		return err
	}
	for i, message := range testMessages[:2] {
		title := t.titled(3, fmt.Sprintf("reply %d of 2", i+1))
		if err := t.sendTest(ctx, title, message); err != nil {
			return err
		}
		if err := t.learnReply(ctx, title, message); err != nil {
			return err
		}
		turn, err := ask[[]sample](ctx, t.window, "recorded", none{})
		t.watched.turns = append(t.watched.turns, turn)
		if err := errors.Join(err, t.noteRest(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// sendTest tries Enter, and asks for the send button if the message stays in its box.
func (t *teaching) sendTest(ctx context.Context, title, message string) error {
	const sendingTime = 3 * time.Second
	t.show(ctx, step{Title: title, Mode: wait, Text: "Sending a test message…"})
	chat, x := t.chat(), &exchange{Page: t.Page, Message: message}
	if err := chat.Type(ctx, message); err != nil {
		return err
	}
	if _, err := ask[none](ctx, t.window, "record", x); err != nil {
		return err
	}
	if err := chat.submit(ctx, x); err != nil {
		return err
	}
	sending, cancel := context.WithTimeout(ctx, sendingTime)
	defer cancel()
	stayed := t.until(sending, func() bool {
		typed, err := ask[string](ctx, t.window, "typed", none{})
		return err == nil && !sameWording(typed, message)
	})
	switch {
	case stayed == nil:
		return nil
	case t.Page.Send != "":
		return fault(PartMissing, "that button sent nothing")
	}
	button, err := t.pointAt(ctx, step{
		Title: title, Mode: pointAtButton, Buttons: []string{startAgain},
		Text: "Enter does not send a message here. Click the button that does.",
	}, "")
	if err != nil {
		return err
	}
	t.Page.Send = button
	return t.sendTest(ctx, title, message)
}

func (t *teaching) learnReply(ctx context.Context, title, message string) error {
	// A reply that changes within this time of a click had not ended.
	const growing = time.Second
	for problem := ""; ; {
		if _, err := ask[none](ctx, t.window, "forget", none{}); err != nil {
			return err
		}
		s := step{Title: title, Problem: problem, Mode: pointAtText, Buttons: []string{startAgain}}
		s.Text = "Wait until the product has finished its reply. Then click the first words of that reply: not a name or a time."
		if _, err := t.pointAt(ctx, s, "There are no words there."); err != nil {
			return err
		}
		wording, _ := ask[string](ctx, t.window, "wording", none{})
		s.Problem, s.Text = "", "Now click the last words of the same reply. If it has one line, click that again."
		if _, err := t.pointAt(ctx, s, "There are no words there."); err != nil {
			return err
		}
		t.show(ctx, step{Title: title, Mode: wait, Text: "Reading the reply…"})
		settling, cancel := context.WithTimeout(ctx, growing)
		grew := t.until(settling, func() bool {
			now, _ := ask[string](ctx, t.window, "wording", none{})
			return now != wording
		}) == nil
		cancel()
		found, err := t.repliesPointedAt(ctx, message)
		switch {
		case err != nil:
			return err
		case grew:
			problem = "The page was still changing."
		case found == nil && len(t.Turns) == 0:
			problem = "Those were not the first and the last words of the newest reply."
		case found == nil:
			problem = "Those were not the first and the last words of the newest reply, or not the same parts as last time."
		default:
			t.Page.Replies, t.Turns = found.Selector, append(t.Turns, Turn{message, found.Bubbles})
			return nil
		}
	}
}

type pointedReplies struct {
	Selector string
	Bubbles  []string
}

func (t *teaching) repliesPointedAt(ctx context.Context, message string) (*pointedReplies, error) {
	return ask[*pointedReplies](ctx, t.window, "replies", struct {
		Message string `json:"message"`
		Earlier []Turn `json:"earlier"`
	}{message, append([]Turn{}, t.Turns...)})
}

func (t *teaching) learnNewChat(ctx context.Context) error {
	if t.lesson.OneChat {
		return nil
	}
	s := step{Title: t.titled(newChatStep, "a new chat"), Mode: follow, ApartFrom: t.Page.Replies + ", " + t.Page.Composer}
	for {
		s.Text = "Start a new chat with the same character, by clicks alone. The same clicks will be made at each checkpoint, " +
			"so that the product must remember and cannot reread. " +
			"Skip this if it has no new chats, or does not claim to remember from one to the next."
		s.Buttons = []string{done, skip}
		if clicks := len(t.Page.NewChat); clicks > 0 {
			s.Text, s.Buttons = s.Text+" "+words.Count(clicks, "click")+" noted.", []string{done, redo, skip}
		}
		heard, err := t.await(ctx, s)
		s.Problem = ""
		switch {
		case err != nil:
			return err
		case heard.Button == skip:
			t.Page.NewChat = nil
			return nil
		case heard.Button == redo:
			t.Page.NewChat = nil
		case heard.Button == done && len(t.Page.NewChat) == 0:
			s.Problem = "No click on the page has been noted yet."
		case heard.Button == done:
			return t.noteRest(ctx)
		case heard.Selector != "":
			t.Page.NewChat = append(t.Page.NewChat, heard.Selector)
		}
	}
}

// rehearse does alone what a drive will do: it loads the page, sends the last test message, and opens a new chat.
func (t *teaching) rehearse(ctx context.Context) error {
	t.Page.Busy, t.Page.Still = t.watched.ending()
	t.Page.Ready = t.watched.ready()
	working := step{Title: t.titled(5, "a trial"), Mode: wait, Text: "Now memaudit tries it alone. Touch nothing for a moment."}
	chat, message := t.chat(), testMessages[2]
	t.show(ctx, working)
	shown, err := chat.Shows(ctx, nil)
	if err != nil {
		return err
	}
	if err := chat.Load(ctx, shown.Address); err != nil {
		return err
	}
	t.show(ctx, working)
	if err := chat.Type(ctx, message); err != nil {
		return err
	}
	reply, err := chat.Send(ctx, message, true)
	if err != nil {
		return err
	}
	t.Turns = append(t.Turns, Turn{message, reply.Bubbles})
	if reply.Changed != nil {
		t.Page.Busy, t.Page.Still = "", span.Span(DefaultStill.String())
	}
	if len(t.Page.NewChat) == 0 {
		return nil
	}
	return chat.NewChat(ctx, []string{message})
}

func (t *teaching) confirm(ctx context.Context) error {
	s := step{
		Title: t.titled(6, "check"), Mode: free, Buttons: []string{agree, startAgain},
		Text: "These are the three replies as memaudit read them. Is each one whole, with no name, time or button in it?",
	}
	for _, turn := range t.Turns {
		s.Quotes = append(s.Quotes, turn.Reply())
	}
	if line := sharedEdge(s.Quotes); line != "" {
		s.Problem = "All three have the line “" + line + "”. If that is a name or a label, start again and click the reply's own words."
	}
	heard, err := t.await(ctx, s)
	if err == nil && heard.Button != agree {
		return errStartAgain
	}
	return err
}

// sharedEdge gives a line with which all the replies begin or end, digits apart. The page is likelier to have written it than the product.
func sharedEdge(replies []string) string {
	count := map[string]int{}
	for _, reply := range replies {
		lines := strings.Split(reply, "\n")
		if len(lines) == 1 {
			return ""
		}
		for i, edge := range []string{lines[0], lines[len(lines)-1]} {
			key := fmt.Sprint(i, strings.FieldsFunc(edge, unicode.IsDigit))
			if count[key]++; count[key] == len(replies) {
				return edge
			}
		}
	}
	return ""
}
