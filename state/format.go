package state

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Format returns a value on one line, for people. Unlike package fmt it follows
// pointers and calls the String methods of unexported fields, so the same
// content always reads the same.
func Format(v reflect.Value) string { return formatter{}.format(v) }

// A formatter holds the pointers and maps that it is inside of.
type formatter map[uintptr]bool

func (inside formatter) format(v reflect.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	if !v.CanAddr() {
		held := reflect.New(v.Type()).Elem()
		held.Set(v)
		v = held
	}
	v = expose(v)
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		if inside[v.Pointer()] {
			return "(cycle)"
		}
		inside[v.Pointer()] = !v.IsNil()
		defer delete(inside, v.Pointer())
	}
	if s, ok := reflect.TypeAssert[fmt.Stringer](v.Addr()); ok {
		return Printable(fmt.Sprint(s))
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		return inside.format(v.Elem())
	case reflect.Interface:
		text := inside.format(v.Elem())
		if e := reflect.Indirect(v.Elem()); e.Kind() == reflect.Struct && strings.HasPrefix(text, "{") {
			return e.Type().Name() + text
		}
		return text
	case reflect.String:
		if s := v.String(); s != "" && !strings.ContainsFunc(s, needsQuotes) {
			return s
		}
		return strconv.Quote(v.String())
	case reflect.Struct:
		for f, value := range v.Fields() {
			if Inline(f) {
				text := inside.format(value)
				parts = append(parts, text[1:len(text)-1])
			} else if f.Name != "_" {
				parts = append(parts, f.Name+": "+inside.format(value))
			}
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, inside.format(key)+": "+inside.format(value))
		}
		slices.SortFunc(parts, func(a, b string) int { // short keys first, so that 9 precedes 10
			return cmp.Or(strings.Index(a, ": ")-strings.Index(b, ": "), strings.Compare(a, b))
		})
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, inside.format(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Inline reports whether [Format] shows a field's own fields in its place.
func Inline(f reflect.StructField) bool {
	return f.Anonymous && f.Type.Kind() == reflect.Struct && f.Type.Size() > 0 &&
		!reflect.PointerTo(f.Type).Implements(reflect.TypeFor[fmt.Stringer]())
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}

// Printable returns s, quoted if it has characters that a terminal would act on.
func Printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(s)
	}
	return s
}
