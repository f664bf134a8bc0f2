package remote

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
)

// visit is one request by someone whose link is good.
type visit struct {
	server *Server
	person Person
	// study acts under their name.
	study *study.Study
	home  string
	w     http.ResponseWriter
	r     *http.Request

	// problem heads the page, and status goes with it.
	problem document.Document
	status  int
}

// field undoes the line ends that a browser gives every form.
func (v *visit) field(name string) string {
	return strings.ReplaceAll(v.r.Form.Get(name), "\r\n", "\n")
}

// tell keeps a sentence for the person's next page, which follows a redirect.
func (v *visit) tell(tone document.Tone, text string) {
	v.server.noticeLock.Lock()
	defer v.server.noticeLock.Unlock()
	v.server.notices[v.person] = append(v.server.notices[v.person], document.Paragraph{Text: text, Tone: tone})
}

func (v *visit) takeNotices() document.Document {
	v.server.noticeLock.Lock()
	defer v.server.noticeLock.Unlock()
	notices := v.server.notices[v.person]
	delete(v.server.notices, v.person)
	return notices
}

// goTo ends a write, so that reloading the page does not repeat it.
func (v *visit) goTo(page string, query url.Values) error {
	http.Redirect(v.w, v.r, v.home+address(page, query), http.StatusSeeOther)
	return nil
}

func address(page string, query url.Values) string {
	if encoded := query.Encode(); encoded != "" {
		return page + "?" + encoded
	}
	return "./" + page
}

// frame is what every page has. It leaves out the study's title, which may name a product.
type frame struct {
	Person
	Home, Caution    string
	Notices, Problem document.Document
	Page             any
}

func (v *visit) show(template string, page any) error {
	var body bytes.Buffer
	err := templates.ExecuteTemplate(&body, template, frame{v.person, v.home, v.study.Footing().ShortCaution(), v.takeNotices(), v.problem, page})
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(max(v.status, http.StatusOK))
	_, _ = body.WriteTo(v.w) // A visitor who has gone needs no answer.
	return nil
}

// blindKinds are the refusals of the review, which are worded for a reviewer. Any other error may name a run or a file.
var blindKinds = []refuse.Kind{
	refuse.NotInQueue, refuse.Replaced, refuse.NeedsReason, refuse.BadInput, refuse.NotAllowed, refuse.Missing, refuse.TooLarge,
}

// remedies take the place of hints that name a command or a flag.
var remedies = map[refuse.Kind]string{
	refuse.NeedsReason: "say why in a few words, and try again",
	refuse.NotInQueue:  "go on with your queue",
	refuse.ItemSettled: "do not send it again; the console can replace a wrong reply",
	refuse.NotAllowed:  "ask the coordinator if that is wrong",
}

// complain puts an error at the head of the page that is shown next.
func (v *visit) complain(err error) {
	refusal, refused := refuse.As(err)
	if !refused || v.person.Role != Operator && !slices.Contains(blindKinds, refusal.Kind) {
		v.server.report(err)
		v.status = http.StatusInternalServerError
		v.problem.Say(document.Bad, "That failed, and nothing was saved. Tell the coordinator, whose screen says why.")
		return
	}
	remedy, own := remedies[refusal.Kind]
	if !own {
		remedy = refusal.Remedy
	}
	v.status = http.StatusUnprocessableEntity
	if errors.Is(err, refuse.TooLarge) {
		v.status = http.StatusRequestEntityTooLarge
	}
	v.problem.Say(document.Bad, "%s. %s.", shell.Sentence(refusal.Cause), shell.Sentence(remedy))
}

func (v *visit) fail(err error) {
	v.complain(err)
	if err := v.show("failure", nil); err != nil {
		v.server.report(err)
		v.w.WriteHeader(http.StatusInternalServerError)
	}
}
