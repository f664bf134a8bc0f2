package publish

import (
	"math"
	"reflect"
)

// Rounded is a copy with every figure at ten decimal places, for pages and charts. Processors differ in a number's
// last digits, and a value that lies on a half or on a chart's grid would otherwise be printed or drawn differently by each.
func (r *Results) Rounded() *Results {
	round(reflect.ValueOf(&r).Elem())
	return r
}

// round copies what value points to before it changes it.
func round(value reflect.Value) {
	const scale = 1e10
	switch kind := value.Kind(); {
	case kind == reflect.Struct:
		for field, member := range value.Fields() {
			// What is left out of the JSON is the rows and plans behind the figures.
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				round(member)
			}
		}
	case !value.CanSet() || value.IsZero():
	case kind == reflect.Float64:
		if rounded := math.Round(value.Float()*scale) / scale; !math.IsInf(rounded, 0) {
			value.SetFloat(rounded + 0) // Adding 0 turns -0 into 0.
		}
	case kind == reflect.Pointer:
		own := reflect.New(value.Type().Elem())
		own.Elem().Set(value.Elem())
		value.Set(own)
		round(own.Elem())
	case kind == reflect.Slice:
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		fallthrough
	case kind == reflect.Array:
		for i := range value.Len() {
			round(value.Index(i))
		}
	}
}
