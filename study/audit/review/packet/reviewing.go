package packet

import (
	"slices"
	"strings"
	"sync"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/refuse"
)

// Packet is a packet on its reviewer's machine. Each mark is saved into the file at once.
type Packet struct {
	Path      string
	Reviewer  string
	Rehearsal bool
	lock      sync.Mutex
}

// Open opens a packet for marking.
func Open(path string) (*Packet, error) {
	packet, err := read(path)
	if err != nil {
		return nil, err
	}
	return &Packet{Path: path, Reviewer: packet.Reviewer, Rehearsal: packet.Rehearsal}, nil
}

func (c *contents) find(code string) (*item, error) {
	at := slices.IndexFunc(c.Items, func(i item) bool { return strings.EqualFold(i.Code, strings.TrimSpace(code)) })
	if at < 0 {
		return nil, refuse.Because("this packet has no cell %q", code).Of(refuse.NotInQueue).
			Hint("`memaudit review next` gives the code to mark")
	}
	return &c.Items[at], nil
}

func (c *contents) last() (*item, error) {
	if c.Last == "" {
		return nil, review.NoMarkYet()
	}
	return c.find(c.Last)
}

func (p *Packet) change(change func(*contents) error) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	packet, err := read(p.Path)
	if err != nil {
		return err
	}
	if err := change(packet); err != nil {
		return err
	}
	return study.ReplaceFile(p.Path, packet.write)
}

// Queue gives the first cell without a mark.
func (p *Packet) Queue() (review.Queue, error) {
	packet, err := read(p.Path)
	if err != nil {
		return review.Queue{}, err
	}
	queue := review.Queue{Reviewer: packet.Reviewer}
	for i := range slices.Backward(packet.Items) {
		if packet.Items[i].Mark != "" {
			queue.Marked++
		} else {
			queue.Waiting, queue.Next = queue.Waiting+1, &packet.Items[i].Blinded
		}
	}
	return queue, nil
}

// Score marks a cell that has no mark yet.
func (p *Packet) Score(code string, judgement review.Judgement) error {
	return p.change(func(packet *contents) error {
		cell, err := packet.find(code)
		if err != nil {
			return err
		}
		if cell.Mark != "" {
			return refuse.Because("you have marked %s already", cell.Code).Of(refuse.NotInQueue).
				Hint("`memaudit review revise` changes your last mark")
		}
		packet.Last = cell.Code
		cell.Judgement, err = judgement.Checked(cell.Round)
		return err
	})
}

// LastMarked shows the mark that Revise would change.
func (p *Packet) LastMarked() (review.LastMarked, error) {
	packet, err := read(p.Path)
	if err != nil {
		return review.LastMarked{}, err
	}
	cell, err := packet.last()
	if err != nil {
		return review.LastMarked{}, err
	}
	return review.LastMarked{Blinded: &cell.Blinded, Given: cell.Judgement}, nil
}

// Revise replaces the mark given last.
func (p *Packet) Revise(judgement review.Judgement) (code string, err error) {
	err = p.change(func(packet *contents) error {
		cell, err := packet.last()
		if err != nil {
			return err
		}
		code = cell.Code
		cell.Judgement, err = judgement.Checked(cell.Round)
		return err
	})
	return code, err
}

// FlagKey notes a doubt about a key, for the coordinator.
func (p *Packet) FlagKey(code, note string) error {
	note, err := review.CheckedFlag(note)
	if err != nil {
		return err
	}
	return p.change(func(packet *contents) error {
		cell, err := packet.find(code)
		if err == nil {
			cell.Flag = strings.TrimSpace(cell.Flag + " " + note)
		}
		return err
	})
}
