package widget

import (
	"charm.land/huh/v2"

	"memaudit/study/text/safetext"
)

// Option is a choice whose label may be outside text.
func Option[T comparable](label string, value T) huh.Option[T] {
	return huh.NewOption(safetext.Line(label), value)
}

// Named makes choices that are their own labels.
func Named[S ~string](names []S) (options []huh.Option[S]) {
	for _, name := range names {
		options = append(options, Option(string(name), name))
	}
	return options
}

// Select is a field that picks one option. It sets value at once: to the first option, unless it holds another.
func Select[T comparable](title string, value *T, options ...huh.Option[T]) *huh.Select[T] {
	return huh.NewSelect[T]().Title(title).Options(options...).Value(value)
}

// Either is a field that picks between false and true.
func Either(title string, value *bool, no, yes string) *huh.Select[bool] {
	return Select(title, value, Option(no, false), Option(yes, true))
}

// Pick is a field that picks one of some names, of which it shows a few at a time.
func Pick(title string, names []string, value *string) *huh.Select[string] {
	return Select(title, value, Named(names)...).Height(min(len(names), 6) + 1)
}

// Ticks is a field that picks any number of options.
func Ticks[T comparable](title, description string, value *[]T, options []huh.Option[T]) *huh.MultiSelect[T] {
	return huh.NewMultiSelect[T]().Title(title).Description(description).Options(options...).Value(value)
}
