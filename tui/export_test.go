package tui

// RunOn is Run on a terminal of the test's choosing.
var RunOn = runOn
