package drive

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/storage/wholefile"
	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// profileOf is a run's profile or, for a product's id, that of its spare account. A later study of the same name gets others.
func profileOf(s *study.Study, account string) browser.Profile {
	path, _ := filepath.Abs(s.Path()) // The study was opened by this path.
	const longestName, digits = 40, 12
	name := []rune(safetext.FileName(strings.ReplaceAll(account, "/", "-")))
	folder := string(name[:min(len(name), longestName)]) + "-" + userName(s.ID(), account)[:digits]
	return browser.Profile(filepath.Join(wholefile.Followed(path)+study.BrowserEnding, folder))
}

func productIn(p *plan.Plan, id string) (*plan.Product, error) {
	var ids []string
	for i := range p.Products {
		if p.Products[i].ID == id {
			return &p.Products[i], nil
		}
		ids = append(ids, p.Products[i].ID)
	}
	return nil, refuse.Because("the plan has no product %q", id).Hint("choose from %s", cmp.Or(words.List(ids), "its products, once it has one"))
}

// SignIn opens a window on an account for a person, and returns once they have closed it. The account is a run, even
// before the lock, or a product's id for the spare one that it is taught on. address may be empty for the plan's.
func SignIn(ctx context.Context, s *study.Study, account, address string) error {
	home, err := homeOf(s, account, address)
	if err != nil {
		return err
	}
	chats, err := rowsOf[storage.Chat](s, storage.Is("run", account))
	if err != nil {
		return err
	}
	if err := profileOf(s, account).SignIn(ctx, addressIn(chats, home)); err != nil {
		return asRefusal(err)
	}
	return s.Do(func(op *study.Op) error {
		last, err := storage.Last[storage.Send](op.Reader, storage.Is("run", account))
		if trouble := troubleOf(last); err != nil || trouble != browser.NeedsSignIn && trouble != browser.ChatGone {
			return err
		}
		op.Log("signed in", account)
		return op.Tx.Add(&storage.Send{Run: account, Item: last.Item, At: op.Now, NotBefore: op.Now, Note: "a person has signed in"})
	})
}

func homeOf(s *study.Study, account, address string) (string, error) {
	p, err := s.Plan()
	if err != nil {
		return "", err
	}
	id, battery, isRun := strings.Cut(account, "/")
	product, err := productIn(p, id)
	if err != nil {
		return "", err
	}
	if isRun && !slices.ContainsFunc(p.Batteries, func(b plan.Battery) bool { return b.ID == battery }) {
		return "", refuse.Because("the plan has no run %q", account).Hint("name one as PRODUCT/PERSONA, such as %s/%s", id, p.Batteries[0].ID)
	}
	if d := product.Driver; address == "" && d != nil && d.Kind == endpoint.Browser {
		address = d.PageOf(battery)
		if err := requireAccepted(s, address); err != nil {
			return "", err
		}
	}
	switch {
	case address == "":
		return "", refuse.Because("there is no address at which to open %s", account).Of(refuse.NoPage).Hint("give its chat page with --url")
	case !endpoint.IsWebAddress(address):
		return "", refuse.Because("that is no web address").Hint("start it with http:// or https://, and put no password in it")
	}
	return address, nil
}

// requireAccepted keeps a page that came with someone else's plan from being opened unasked before the lock.
func requireAccepted(s *study.Study, address string) error {
	unaccepted, err := s.Unaccepted(plan.Contacts, address)
	if err != nil || !unaccepted || !endpoint.IsWebAddress(address) {
		return err
	}
	return refuse.Because("the page %s came with another study's plan", address).Of(refuse.NoPage).Hint("if you trust it, give it with --url")
}

// UnacceptedPage gives the page of an account if SignIn would open it only when given it, and is empty otherwise.
func UnacceptedPage(s *study.Study, p *plan.Plan, account string) (string, error) {
	id, battery, _ := strings.Cut(account, "/")
	t, err := TeachingOf(p, id)
	if err != nil {
		return "", err
	}
	address := t.Driver.PageOf(battery)
	if unaccepted, err := s.Unaccepted(plan.Contacts, address); err != nil || !unaccepted {
		return "", err
	}
	return address, nil
}

// Teaching says which page to teach.
type Teaching struct {
	Product string
	// Spare is the address of an account that no run uses. It may be empty for the product's url.
	Spare string
	// Driver has the permission and the accounts. Its page is what is taught.
	Driver endpoint.Endpoint
	// NewChats has the way to a new chat taught too. The person may still skip it, which keeps the product in one.
	NewChats bool
}

// TeachingOf starts from the product's driver, if that is of a chat page already.
func TeachingOf(p *plan.Plan, id string) (Teaching, error) {
	product, err := productIn(p, id)
	if err != nil {
		return Teaching{}, err
	}
	t := Teaching{Product: id, NewChats: product.Chats != plan.Single}
	if d := product.Driver; d != nil && d.Kind == endpoint.Browser {
		t.Driver = *d
		t.Driver.Accounts = slices.Clone(d.Accounts)
	}
	return t, nil
}

// Lesson is a page as it was taught.
type Lesson struct {
	browser.Taught
	Product string `json:"product"`
	driver  endpoint.Endpoint
}

// Teach has a person show a product's page in a window. It changes no plan.
func Teach(ctx context.Context, s *study.Study, t Teaching) (*Lesson, error) {
	if t.Spare == "" {
		if err := requireAccepted(s, t.Driver.URL); err != nil {
			return nil, err
		}
	}
	spare, err := homeOf(s, t.Product, cmp.Or(t.Spare, t.Driver.URL))
	if err != nil {
		return nil, err
	}
	for _, account := range t.Driver.Accounts {
		if strings.TrimRight(account.URL, "/") == strings.TrimRight(spare, "/") {
			return nil, refuse.Because("that page is the account of %s, which must stay fresh", account.Battery).
				Hint("teach on a spare account, which no run uses")
		}
	}
	lesson := browser.Lesson{Profile: profileOf(s, t.Product), Address: spare, Patience: t.Driver.Patience(), OneChat: !t.NewChats}
	err = s.Read(func(v *study.View) error {
		if locked, err := v.Locked(); err != nil || !locked {
			return err
		}
		runs, err := v.Runs()
		for _, run := range runs {
			lesson.Sent = append(lesson.Sent, telltales(run)...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	taught, err := browser.Teach(ctx, lesson)
	if err != nil {
		return nil, asRefusal(err)
	}
	driver := t.Driver
	driver.Kind, driver.Page = endpoint.Browser, taught.Page
	if len(driver.Accounts) == 0 {
		driver.URL = cmp.Or(driver.URL, spare)
	}
	return &Lesson{taught, t.Product, driver}, nil
}

// Apply gives the product its driver, and the chats that go with it.
func (l *Lesson) Apply(p *plan.Plan) {
	if at := slices.IndexFunc(p.Products, func(product plan.Product) bool { return product.ID == l.Product }); at >= 0 {
		p.SetDriver(at, &l.driver)
	}
}

// Document shows the test replies as they were read, and the parts that were found.
func (l *Lesson) Document() (d document.Document) {
	for _, turn := range l.Turns {
		d.Add(document.Subheading(turn.Message), document.Quote(turn.Reply()))
	}
	d.Add(document.Subheading("The page's parts"), l.Page.Fields())
	return d
}

func asRefusal(err error) error {
	switch {
	case errors.Is(err, browser.NoBrowser):
		return refuse.Because("%v", err).Hint("use a computer with a screen and Chrome, Chromium or Edge; %s can name the browser", browser.Variable)
	case errors.Is(err, browser.ProfileInUse):
		return refuse.Because("%v", err).Hint("close that window, or wait until the drive has ended")
	case errors.Is(err, browser.Unreachable):
		return refuse.Because("%v", err).Hint("check the address, and that the product is running")
	case errors.Is(err, browser.ErrAbandoned):
		return refuse.Because("%v", err).Hint("nothing was changed; teach it again to go on")
	}
	return err
}
