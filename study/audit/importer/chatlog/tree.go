package chatlog

import (
	"fmt"
	"slices"
	"time"
)

// node is a message in a branching conversation. The role Unknown marks one
// that only links others, and a companion's node that is no turn is a step on the
// way to a reply.
type node struct {
	id, parent string
	Message
	// pending is set for a message of the export until it is handed on.
	pending bool

	children []*node
	// after is the nearest node above that the user or the companion wrote.
	after *node
	// notBefore is At, put forward where an earlier prompt on the branch is later.
	notBefore time.Time
	// replies is set where the companion writes here or below, before the user
	// does again; began is the first time that it does.
	replies bool
	began   time.Time
	reached bool
}

// layOut puts branches end to end. Among siblings, the order of nodes decides
// where times do not. Nothing recurses, since a long chat is a deep tree.
func layOut(nodes []*node, unretried Retry) ([]Message, error) {
	roots := link(nodes)
	order := descend(roots)
	if at := slices.IndexFunc(nodes, func(n *node) bool { return !n.reached }); at >= 0 {
		return nil, fmt.Errorf("the parents of message %.60q run in a circle", nodes[at].id)
	}
	var prompts []*node
	versions := map[*node]int{}
	for _, n := range slices.Backward(order) {
		if n.Role == User {
			prompts = append(prompts, n)
			versions[n.after]++
			continue
		}
		n.replies = n.Role == Companion
		if n.replies {
			n.began = n.At
		}
		if next, _ := firstAttempt(n); next != nil {
			n.replies = true
			if n.began.IsZero() {
				n.began = next.began
			}
		}
	}
	slices.Reverse(prompts)
	slices.SortStableFunc(prompts, func(a, b *node) int { return a.notBefore.Compare(b.notBefore) })

	var messages []Message
	for _, root := range roots {
		messages = append(messages, replyTo(root, unretried)...)
	}
	for _, prompt := range prompts {
		prompt.Edited, prompt.pending = versions[prompt.after] > 1, false
		messages = append(append(messages, prompt.Message), replyTo(prompt, unretried)...)
	}
	for _, n := range order {
		if !n.pending {
			continue
		}
		if n.Kind.IsTurn() {
			n.Kind = LaterAttempt
		}
		messages = append(messages, n.Message)
	}
	return messages, nil
}

// link joins nodes to their parents, and gives a root for each missing parent.
func link(nodes []*node) (roots []*node) {
	byID := make(map[string]*node, len(nodes))
	for _, n := range nodes {
		if n.id != "" {
			byID[n.id] = n
		}
	}
	for _, n := range nodes {
		parent := byID[n.parent]
		if parent == nil {
			parent = &node{}
			byID[n.parent] = parent
			roots = append(roots, parent)
		}
		parent.children = append(parent.children, n)
	}
	return roots
}

// descend lists the nodes depth first, handing down what they inherit.
func descend(roots []*node) (order []*node) {
	stack := slices.Clone(roots)
	slices.Reverse(stack)
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		n.reached = true
		order = append(order, n)
		if n.Role == User && n.At.After(n.notBefore) {
			n.notBefore = n.At
		}
		for _, child := range slices.Backward(n.children) {
			child.after, child.notBefore = n, n.notBefore
			if n.Role == Unknown && n.after != nil {
				child.after = n.after
			}
			stack = append(stack, child)
		}
	}
	return order
}

func firstAttempt(n *node) (first *node, attempts int) {
	for _, child := range n.children {
		if !child.replies {
			continue
		}
		attempts++
		if first == nil || !child.began.IsZero() && child.began.Before(first.began) {
			first = child
		}
	}
	return first, attempts
}

// replyTo follows the first attempt at each fork, as far as the next prompt.
func replyTo(prompt *node, retry Retry) []Message {
	var bubbles []Message
	var memory []string
	var last *node
	cut := false
	for n, attempts := firstAttempt(prompt); n != nil; n, attempts = firstAttempt(n) {
		if attempts > 1 {
			retry = RetrySeen
		}
		if n.Role != Companion {
			continue
		}
		last, cut = n, cut || n.Cut
		memory = append(memory, n.Memory...)
		if n.Kind.IsTurn() {
			n.pending = false
			bubbles = append(bubbles, n.Message)
		}
	}
	if last == nil {
		return nil
	}
	if len(bubbles) == 0 {
		// An attempt that said nothing is still the first, and still evidence.
		last.Kind, last.Text, last.pending = NoText, "", false
		bubbles = append(bubbles, last.Message)
	}
	for i := range bubbles {
		bubbles[i].Retry, bubbles[i].Memory = retry, nil
	}
	bubbles[0].Memory = memory
	bubbles[len(bubbles)-1].Cut = cut
	return bubbles
}
