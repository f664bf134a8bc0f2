package endpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"
)

// Resident is a command that is started when first asked, and again after a failure. It is safe for concurrent use.
type Resident struct {
	conn    *Connection
	turn    sync.Mutex
	process *Process
	// answered is set once any of its processes has.
	answered bool
	ended    int
	// mute is set once two of its processes have never answered. Waiting for more would take minutes for each account.
	mute *Error
}

// Resident has not started the command yet.
func (c *Connection) Resident() *Resident { return &Resident{conn: c} }

// Ask writes request as a line of JSON, and hands read the line that comes back. If read cannot use it, the command is
// ended: the real reply may be yet to come, and would pass for that to the next request. Any error is an *Error.
func (r *Resident) Ask(ctx context.Context, request any, read func(line []byte) (usable bool)) error {
	r.turn.Lock()
	defer r.turn.Unlock()
	if r.mute != nil {
		return r.mute
	}
	encoded, err := json.Marshal(request)
	if err == nil && r.process == nil {
		r.process, err = r.conn.Start()
	}
	if err != nil {
		r.process = nil
		return &Error{Fate: NeedsPerson, Wait: DefaultWait, Why: fmt.Sprintf("the command did not start (%v)", err)}
	}
	ctx, cancel := context.WithTimeout(ctx, r.conn.Limit)
	defer cancel()
	began := time.Now()
	line, err := r.process.Ask(ctx, append(encoded, '\n'))
	r.answered = r.answered || err == nil
	if err == nil && read(line) {
		return nil
	}
	if err == nil {
		defer r.stop()
		return r.conn.Keys.Unexpected(line)
	}
	// The last line of a crash is the one that names it.
	stderr := strings.TrimSpace(r.conn.Keys.Redact(r.stop()))
	lastLine := stderr[strings.LastIndexByte(stderr, '\n')+1:]
	failed := r.conn.broken(ctx, strings.TrimSuffix(fmt.Sprintf("the command failed (%v): %s", err, r.conn.Keys.Excerpt(lastLine)), ": "))
	switch {
	case r.answered:
	case ctx.Err() != nil:
		failed.Why += "; it has never answered, so see that it flushes its output after each line"
		if r.ended > 1 {
			r.mute = &Error{Fate: NeedsPerson, Wait: DefaultWait, Why: failed.Why}
		}
	case r.endsUnasked(ctx, time.Since(began)):
		failed.Fate = NeedsPerson
	}
	return failed
}

// endsUnasked starts the command once more and sends it nothing. If it ends even so, as with a wrong path, it never read the request.
func (r *Resident) endsUnasked(ctx context.Context, tookToEnd time.Duration) bool {
	process, err := r.conn.Start()
	if err != nil {
		return false
	}
	defer process.Stop()
	ctx, cancel := context.WithTimeout(ctx, time.Second+2*tookToEnd)
	defer cancel()
	_, err = process.Ask(ctx, nil)
	return err != nil && ctx.Err() == nil
}

// Ended counts its processes that are gone, with all that they kept in memory.
func (r *Resident) Ended() int {
	r.turn.Lock()
	defer r.turn.Unlock()
	return r.ended
}

// Close ends the command, if it is running.
func (r *Resident) Close() {
	r.turn.Lock()
	defer r.turn.Unlock()
	r.stop()
}

func (r *Resident) stop() (stderr string) {
	if r.process != nil {
		stderr, r.process = r.process.Stop(), nil
		r.ended++
	}
	return stderr
}
