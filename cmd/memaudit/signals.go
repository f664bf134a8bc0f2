package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"memaudit/study"
)

var (
	stopSignals = make(chan os.Signal, 1)
	// stopGently is set while the command would rather end by itself.
	stopGently atomic.Pointer[context.CancelFunc]
)

// handleSignals sees to it that no scratch copy of a study outlives a signal.
func handleSignals() {
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) { // As SIGHUP is under nohup.
			signal.Notify(stopSignals, stop)
		}
	}
	// A driver's pipe or a socket raises this one too, so it only makes the write fail. See endIfUnread.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		for received := range stopSignals {
			if cancel := stopGently.Load(); cancel != nil {
				(*cancel)()
			} else {
				endBy(received.(syscall.Signal))
			}
		}
	}()
}

// interruptible gives a context that ends when the command is told to stop. The programs that we start have process
// groups of their own, which the terminal's signals miss, so only this context can end them.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	outer := stopGently.Swap(&cancel)
	signal.Notify(stopSignals, os.Interrupt) // A script's background job starts with it ignored.
	return ctx, func() {
		stopGently.Store(outer)
		cancel()
	}
}

// signalStatus, plus a signal's number, is how a shell reports a death by it.
const signalStatus = 128

// endBy dies of the signal itself where the system allows, since a shell stops its script only for that.
func endBy(received syscall.Signal) {
	study.AbandonScratch()
	signal.Reset(received)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
		time.Sleep(time.Second) // Another thread may be the one to take it.
	}
	os.Exit(signalStatus + int(received))
}

// endIfUnread dies of SIGPIPE, without a word, if the command failed because the reader of its output has gone.
func endIfUnread(err error) {
	failed, ok := errors.AsType[*fs.PathError](err)
	if !ok || !errors.Is(failed, syscall.EPIPE) {
		return
	}
	for _, out := range []*os.File{os.Stdout, os.Stderr} {
		if failed.Path == out.Name() {
			study.AbandonScratch()
			signal.Reset(syscall.SIGPIPE)
			_, _ = out.WriteString("\n") // Go dies of this signal only in such a write.
			os.Exit(signalStatus + int(syscall.SIGPIPE))
		}
	}
}
