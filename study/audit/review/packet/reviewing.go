package packet

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/refuse"
)

// Packet is a packet on its reviewer's machine. Each mark is saved into the file at once.
type Packet struct {
	Path      string
	Reviewer  string
	Rehearsal bool
}

// Open opens a packet for marking.
func Open(path string) (*Packet, error) {
	packet, err := read(path, "")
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

// marked finds a cell that has a mark, by its code or by review.LastMark.
func (c *contents) marked(code string) (*item, error) {
	code = cmp.Or(code, c.Last)
	if code == "" {
		return nil, review.NoMarkYet()
	}
	cell, err := c.find(code)
	if err == nil && cell.Mark == "" {
		return nil, review.NotMarked(cell.Code)
	}
	return cell, err
}

func (c *contents) give(cell *item, judgement review.Judgement) error {
	judgement, err := judgement.Checked(cell.Round)
	if err != nil {
		return err
	}
	cell.Mark, cell.Note = judgement.Mark, judgement.Note
	cell.Invented, cell.GaveAway = judgement.Flags()
	cell.Order = slices.MaxFunc(c.Items, byOrder).Order + 1
	c.Last = cell.Code
	return nil
}

func byOrder(a, b item) int { return cmp.Compare(a.Order, b.Order) }

func (p *Packet) change(change func(*contents) error) error {
	return study.ChangeFile(p.Path, func(path string) (func(io.Writer) error, error) {
		packet, err := read(path, "")
		if err != nil {
			return nil, err
		}
		return packet.write, change(packet)
	})
}

// Queue gives the first cell without a mark, taking the skipped ones last.
func (p *Packet) Queue(skipped ...string) (review.Queue, error) {
	packet, err := read(p.Path, "")
	if err != nil {
		return review.Queue{}, err
	}
	queue := review.Queue{Reviewer: packet.Reviewer}
	waiting := slices.DeleteFunc(slices.Clone(packet.Items), func(i item) bool { return i.Mark != "" })
	queue.Waiting, queue.Marked = len(waiting), len(packet.Items)-len(waiting)
	if len(waiting) > 0 {
		next := slices.MinFunc(waiting, func(a, b item) int {
			return cmp.Compare(review.Turn(a.Code, skipped), review.Turn(b.Code, skipped))
		})
		queue.Next = packet.card(&next)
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
				Hint("`memaudit review revise` changes a mark of yours")
		}
		return packet.give(cell, judgement)
	})
}

// Marks lists the packet's marks, the newest first.
func (p *Packet) Marks() ([]review.OwnMark, error) {
	packet, err := read(p.Path, "")
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(packet.Items, byOrder)
	lines := []review.OwnMark{}
	for _, cell := range slices.Backward(packet.Items) {
		if cell.Mark != "" {
			lines = append(lines, review.Marked{Blinded: &cell.Blinded, Given: cell.judgement()}.Line())
		}
	}
	return lines, nil
}

// Marked shows a cell with its mark.
func (p *Packet) Marked(code string) (review.Marked, error) {
	packet, err := read(p.Path, "")
	if err != nil {
		return review.Marked{}, err
	}
	cell, err := packet.marked(code)
	if err != nil {
		return review.Marked{}, err
	}
	return review.Marked{Blinded: packet.card(cell), Given: cell.judgement()}, nil
}

// ReviseCell replaces a mark, and gives the cell's code.
func (p *Packet) ReviseCell(code string, judgement review.Judgement) (string, error) {
	err := p.change(func(packet *contents) error {
		cell, err := packet.marked(code)
		if err != nil {
			return err
		}
		code = cell.Code
		return packet.give(cell, judgement)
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
