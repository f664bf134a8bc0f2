package today

import (
	"errors"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/remote"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// serving is the server that Today has started. It runs behind every screen, until it is stopped or the study is left.
type serving struct {
	server atomic.Pointer[remote.Server]
	// failure is the last that a visitor was not told in full.
	failure atomic.Pointer[error]
}

// Save stops the server before the study closes under it.
func (s *serving) Save(shell.Env) error {
	s.failure.Store(nil)
	if server := s.server.Swap(nil); server != nil {
		return server.Close()
	}
	return nil
}

func (s *serving) servingNotice(e shell.Env) []string {
	server := s.server.Load()
	if server == nil {
		return nil
	}
	lines := e.Notice(document.Accent, "Serving at "+server.Address.String()+". Press s for the links.")
	if failure := s.failure.Load(); failure != nil {
		lines = append(lines, e.Notice(document.Bad, "A page failed: "+(*failure).Error())...)
	}
	return lines
}

func (s *serving) openLinks(e shell.Env) shell.Effect {
	if s.server.Load() != nil {
		return shell.HoldKeys(func() ([]remote.Link, error) { return remote.Links(e.Study) }, s.showLinks)
	}
	return shell.HoldKeys(func() (string, error) { return remote.LastAddress(e.Study) }, func(last string) shell.Effect { return s.askWhere(e, last) })
}

// askWhere suggests the last address, since links that were handed out name it.
func (s *serving) askWhere(e shell.Env, last string) shell.Effect {
	const nowhere = "nowhere"
	host, port, _ := net.SplitHostPort(last)
	loopback, _, _ := net.SplitHostPort(remote.DefaultAddress)
	places := []huh.Option[string]{huh.NewOption("Only on this computer", loopback)}
	for _, address := range remote.NetworkAddresses() {
		places = append(places, huh.NewOption("On this network, at "+address.String(), address.String()))
	}
	places = append(places, huh.NewOption("Do not serve: only show or revoke links", nowhere))
	return shell.AskFor("Links for a phone, and for reviewers", func() shell.Effect {
		return shell.HoldKeys(func() ([]remote.Link, error) {
			if host == nowhere {
				return remote.Links(e.Study)
			}
			server, links, err := remote.Start(e.Study, net.JoinHostPort(host, strings.TrimSpace(port)), func(err error) { s.failure.Store(&err) })
			s.server.Store(server)
			return links, err
		}, func(links []remote.Link) shell.Effect { return shell.All(shell.Pop, s.showLinks(links)) })
	},
		widget.Select("Where should they work?", &host, places...).Description("On a network "+remote.Unencrypted+"."),
		shell.Field("Port", "Keep it, unless it is taken: it is part of every link.", &port).Validate(validPort))
}

func validPort(typed string) error {
	if _, err := strconv.ParseUint(strings.TrimSpace(typed), 10, 16); err != nil {
		return errors.New("give a whole number up to 65535")
	}
	return nil
}

func (s *serving) showLinks(links []remote.Link) shell.Effect {
	return shell.Push(&linksDialog{serving: s, links: links})
}

// linksDialog shows one person's link at a time, so that nobody scans another's.
type linksDialog struct {
	serving *serving
	links   []remote.Link
	cursor  widget.Cursor
	// shown is the link that was asked for. The dialog opens with none, since the first is the operator's.
	shown remote.Link
}

func (d *linksDialog) Actions(e shell.Env) []shell.Action {
	link := widget.Chosen(d.cursor, d.links)
	actions := []shell.Action{
		shell.Does("enter", "show", func() { d.shown = link }),
		shell.On("c", "copy", shell.Always(shell.CopyText("the link of "+link.Who, link.URL))),
		shell.On("r", "revoke", shell.Always(d.revoke(e, link.Who))),
	}
	if d.serving.server.Load() != nil {
		stop := shell.Write(func() error { return d.serving.Save(e) }, shell.Pop, shell.Succeed("Stopped. The same links work when you next serve."))
		actions = append(actions, shell.On("x", "stop serving", shell.Always(stop)))
	}
	return append(actions, shell.ListKeys(&d.cursor, len(d.links), nil)...)
}

func (d *linksDialog) revoke(e shell.Env, who string) shell.Effect {
	question := document.Text(document.Plain, "Every link of "+who+" stops working at once, and they get a new one. Their work stays.")
	return shell.Confirm("Revoke", question, "revoke", shell.HoldKeys(func() ([]remote.Link, error) {
		if _, err := remote.Revoke(e.Study, who); err != nil {
			return nil, err
		}
		return remote.Links(e.Study)
	}, func(links []remote.Link) shell.Effect {
		d.links = links
		return shell.All(shell.Pop, shell.Succeed("Revoked. Give %s the new link.", who))
	}))
}

func (d *linksDialog) View(e shell.Env) []string {
	link := widget.Chosen(d.cursor, d.links)
	if link != d.shown {
		return d.people(e.Area, "Enter shows the chosen person's link and its QR code. Give each their own, and no other.")
	}
	// The address has a line to itself, so that the mouse selects it whole.
	address := document.Wrap(link.URL, e.Width)
	above := e.WithHeight(e.Height - len(address))
	code, err := link.QRCode()
	if err != nil || len(code) > above.Height {
		return append(d.people(above, "The QR code needs a taller window."), address...)
	}
	width := ansi.StringWidth(code[0])
	people := d.people(above.WithWidth(e.Width-width), "This link is for "+link.Who+" alone.")
	return append(widget.Beside(people, widget.Fit(code, width, above.Height)), address...)
}

func (d *linksDialog) people(area widget.Area, advice string) []string {
	notes := document.Text(document.Plain, advice)
	switch server := d.serving.server.Load(); {
	case server == nil:
		notes.Say(document.Faint, "This console is not serving.")
	case server.Exposed:
		notes.Say(document.Warning, "%s.", shell.Sentence(remote.Unencrypted))
	default:
		notes.Say(document.Faint, "Only this computer can open the links.")
	}
	below := area.Inside().Render(notes)
	list := area.Inside().WithHeight(max(area.Inside().Height-len(below)-1, 1))
	rows := d.cursor.Rows(list, len(d.links), func(i int) (string, document.Tone) {
		return document.Pad(string(d.links[i].Role), len(remote.Adjudicator)+2) + safetext.Line(d.links[i].Who), document.Plain
	})
	return area.Panel("Links", d.cursor.Place(len(d.links)), slices.Concat(rows, []string{""}, below))
}
