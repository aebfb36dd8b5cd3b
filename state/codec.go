package state

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// maxDepth bounds the nesting of a value, so that a slice that contains itself
// is an error and not a stack overflow.
const maxDepth = 100_000

// A Codec encodes values of type T canonically: two values have the same
// encoding exactly if they have the same content. It reads unexported fields.
//
// Whatever code could tell apart is kept apart: a nil slice or map differs from
// an empty one, and two pointers to one object differ from pointers to two equal
// objects. Slices are the exception: each is stored as its own list of
// elements, without spare capacity.
//
// A Codec is not safe for concurrent use.
type Codec[T any] struct {
	root *coder
	w    writer
	r    reader
}

// A coder encodes and decodes the values of one type, in place.
type coder struct {
	put  func(*writer, unsafe.Pointer)
	get  func(*reader, unsafe.Pointer) // into a zero value
	maps bool                          // a value may hold a map
	deep bool                          // assignment does not copy all of a value
}

type writer struct {
	out   []byte
	seen  map[reference]int
	spans []span
	depth int
	err   error
}

type reference struct {
	to  unsafe.Pointer
	typ reflect.Type
}

// A span is memory that belongs to the value being encoded.
type span struct {
	start, end uintptr
	pointee    string // the path of the pointer that leads here, if one does
}

type reader struct {
	in   string
	seen []unsafe.Pointer
}

// NewCodec returns a codec, or an error that names the part of T that is not
// data. name is what the error calls a value of T.
func NewCodec[T any](name string) (*Codec[T], error) {
	root, err := coderFor(reflect.TypeFor[T](), name)
	return &Codec[T]{root: root}, err
}

// Append appends the encoding of *v.
func (c *Codec[T]) Append(out []byte, v *T) ([]byte, error) {
	w := &c.w
	w.out, w.err = out, nil
	c.root.put(w, unsafe.Pointer(v))
	if len(w.seen) > 0 {
		w.claim(unsafe.Pointer(v), unsafe.Sizeof(*v), "")
		w.refuseInnerPointers()
		clear(w.seen)
	}
	w.spans = w.spans[:0]
	return w.out, w.err
}

// Decode sets *v to a fresh copy of the value encoded at the start of in, and
// returns the rest of in.
func (c *Codec[T]) Decode(in string, v *T) string {
	var zero T
	*v = zero
	c.r.in, c.r.seen = in, c.r.seen[:0]
	c.root.get(&c.r, unsafe.Pointer(v))
	return c.r.in
}

// HasMaps reports whether a T may hold a map.
func (c *Codec[T]) HasMaps() bool { return c.root.maps }

// Flat reports whether assignment copies a T completely.
func (c *Codec[T]) Flat() bool { return !c.root.deep }

// Uvarint reads a number that [binary.AppendUvarint] wrote, and returns the rest.
func Uvarint(in string) (uint64, string) {
	if in[0] < 0x80 {
		return uint64(in[0]), in[1:]
	}
	v, n := binary.Uvarint(unsafe.Slice(unsafe.StringData(in), len(in)))
	return v, in[n:]
}

// AppendString appends s with its length, for [CutString].
func AppendString[S ~string](out []byte, s S) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

// CutString reads what [AppendString] wrote, and returns the rest.
func CutString(in string) (s, rest string) {
	n, in := Uvarint(in)
	return in[:n], in[n:]
}

func (w *writer) uint(v uint64) { w.out = binary.AppendUvarint(w.out, v) }

func (r *reader) uint() (v uint64) {
	v, r.in = Uvarint(r.in)
	return v
}

func (w *writer) fail(format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
}

// inside encodes a value that is reached through a reference.
func (w *writer) inside(c *coder, p unsafe.Pointer) {
	if w.depth++; w.depth > maxDepth {
		w.fail("the value is nested more than %d deep: does a slice contain itself?", maxDepth)
	} else if w.err == nil {
		c.put(w, p)
	}
	w.depth--
}

// first encodes a pointer or a map as 0 for nil, 1 for new, or 2+k for the k-th
// one seen, and reports whether its content must follow.
func (w *writer) first(to unsafe.Pointer, t reflect.Type) bool {
	if to == nil {
		w.uint(0)
		return false
	}
	if k, ok := w.seen[reference{to, t}]; ok {
		w.uint(uint64(k) + 2)
		return false
	}
	if w.seen == nil {
		w.seen = map[reference]int{}
	}
	w.seen[reference{to, t}] = len(w.seen)
	w.uint(1)
	return true
}

// first undoes [writer.first], storing the pointer or map at p.
func (r *reader) first(p unsafe.Pointer, create func() reflect.Value) bool {
	tag := r.uint()
	if tag == 1 {
		r.seen = append(r.seen, create().UnsafePointer())
		*(*unsafe.Pointer)(p) = r.seen[len(r.seen)-1]
	} else if tag > 1 {
		*(*unsafe.Pointer)(p) = r.seen[tag-2]
	}
	return tag == 1
}

func (w *writer) claim(p unsafe.Pointer, size uintptr, pointee string) {
	if size > 0 {
		w.spans = append(w.spans, span{uintptr(p), uintptr(p) + size, pointee})
	}
}

// refuseInnerPointers fails if a pointer leads to a field or an element of
// something else in the value: a copy would silently cut that connection.
func (w *writer) refuseInnerPointers() {
	slices.SortFunc(w.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var widest span
	for _, s := range w.spans {
		if path := cmp.Or(s.pointee, widest.pointee); s.start < widest.end && path != "" {
			w.fail("%s points to a field or an element elsewhere in the same value: store an index or a copy", path)
		}
		if s.end > widest.end {
			widest = s
		}
	}
}

type rooted struct {
	typ  reflect.Type
	name string
}

var coders sync.Map // rooted -> *coder

func coderFor(t reflect.Type, name string) (*coder, error) {
	if c, ok := coders.Load(rooted{t, name}); ok {
		return c.(*coder), nil
	}
	c, err := compiler{}.compile(t, name)
	if err == nil {
		coders.Store(rooted{t, name}, c)
	}
	return c, err
}

// A compiler holds the coders under construction, for recursive types.
type compiler map[reflect.Type]*coder

func (open compiler) compile(t reflect.Type, path string) (*coder, error) {
	if c, ok := open[t]; ok {
		return c, nil
	}
	c := &coder{deep: true} // what a recursive use must assume
	open[t] = c
	defer delete(open, t)
	var err error
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		err = fmt.Errorf("%s is a %s, which is not data: keep it outside the state and the messages", path, t.Kind())
	case reflect.Struct:
		err = open.structure(c, t, path)
	case reflect.Interface:
		*c = dynamic(t, path)
	case reflect.String:
		*c = coder{
			put: func(w *writer, p unsafe.Pointer) { w.out = AppendString(w.out, *(*string)(p)) },
			get: func(r *reader, p unsafe.Pointer) { *(*string)(p), r.in = CutString(r.in) },
		}
	case reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer:
		err = open.container(c, t, path)
	default:
		*c = scalar(t.Size())
	}
	return c, err
}

// scalar handles booleans and numbers by their bits.
func scalar(size uintptr) coder {
	switch size {
	case 1:
		return word[int8]()
	case 2:
		return word[int16]()
	case 4:
		return word[int32]()
	case 8:
		return word[int64]()
	}
	half := word[int64]()
	return array(&half, 2, 8)
}

func word[I int8 | int16 | int32 | int64]() coder {
	return coder{
		put: func(w *writer, p unsafe.Pointer) { w.out = binary.AppendVarint(w.out, int64(*(*I)(p))) },
		get: func(r *reader, p unsafe.Pointer) {
			zigzag := r.uint()
			*(*I)(p) = I(int64(zigzag>>1) ^ -int64(zigzag&1))
		},
	}
}

func (open compiler) structure(c *coder, t reflect.Type, path string) error {
	type field struct {
		*coder
		offset uintptr
	}
	var fields []field
	var all coder
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		fc, err := open.compile(f.Type, path+"."+f.Name)
		if err != nil {
			return err
		}
		if f.Type.Size() > 0 {
			fields = append(fields, field{fc, f.Offset})
			all.maps, all.deep = all.maps || fc.maps, all.deep || fc.deep
		}
	}
	all.put = func(w *writer, p unsafe.Pointer) {
		for _, f := range fields {
			f.put(w, unsafe.Add(p, f.offset))
		}
	}
	all.get = func(r *reader, p unsafe.Pointer) {
		for _, f := range fields {
			f.get(r, unsafe.Add(p, f.offset))
		}
	}
	*c = all
	return nil
}

func (open compiler) container(c *coder, t reflect.Type, path string) error {
	inner := path + "[]"
	if t.Kind() == reflect.Pointer {
		inner = path
	}
	elem, err := open.compile(t.Elem(), inner)
	if err != nil {
		return err
	}
	switch t.Kind() {
	case reflect.Array:
		*c = array(elem, t.Len(), t.Elem().Size())
	case reflect.Slice:
		*c = slice(elem, t)
	case reflect.Pointer:
		*c = pointer(elem, t, path)
	default:
		key, err := open.compile(t.Key(), "a key of "+path)
		if err != nil {
			return err
		}
		*c = table(key, elem, t, path)
	}
	return nil
}

func array(elem *coder, n int, size uintptr) coder {
	c := *elem
	c.put = func(w *writer, p unsafe.Pointer) {
		for i := range uintptr(n) {
			elem.put(w, unsafe.Add(p, i*size))
		}
	}
	c.get = func(r *reader, p unsafe.Pointer) {
		for i := range uintptr(n) {
			elem.get(r, unsafe.Add(p, i*size))
		}
	}
	return c
}

func slice(elem *coder, t reflect.Type) coder {
	size := t.Elem().Size()
	return coder{
		maps: elem.maps, deep: true,
		put: func(w *writer, p unsafe.Pointer) {
			s := *(*[]struct{})(p)
			if s == nil {
				w.uint(0)
				return
			}
			w.uint(uint64(len(s)) + 1)
			data := unsafe.Pointer(unsafe.SliceData(s))
			w.claim(data, uintptr(len(s))*size, "")
			for i := range uintptr(len(s)) {
				w.inside(elem, unsafe.Add(data, i*size))
			}
		},
		get: func(r *reader, p unsafe.Pointer) {
			n := int(r.uint()) - 1
			if n < 0 {
				return
			}
			data := reflect.MakeSlice(t, n, n).UnsafePointer()
			*(*[]struct{})(p) = unsafe.Slice((*struct{})(data), n)
			for i := range uintptr(n) {
				elem.get(r, unsafe.Add(data, i*size))
			}
		},
	}
}

func pointer(elem *coder, t reflect.Type, path string) coder {
	return coder{
		maps: elem.maps, deep: true,
		put: func(w *writer, p unsafe.Pointer) {
			if to := *(*unsafe.Pointer)(p); w.first(to, t) {
				w.claim(to, t.Elem().Size(), path)
				w.inside(elem, to)
			}
		},
		get: func(r *reader, p unsafe.Pointer) {
			if r.first(p, func() reflect.Value { return reflect.New(t.Elem()) }) {
				elem.get(r, *(*unsafe.Pointer)(p))
			}
		},
	}
}

// table handles maps, in the order of their encoded keys.
func table(key, elem *coder, t reflect.Type, path string) coder {
	return coder{
		maps: true, deep: true,
		put: func(w *writer, p unsafe.Pointer) {
			if !w.first(*(*unsafe.Pointer)(p), t) {
				return
			}
			m := reflect.NewAt(t, p).Elem()
			type entry struct{ start, end, index int }
			entries := make([]entry, 0, m.Len())
			values := reflect.MakeSlice(reflect.SliceOf(t.Elem()), m.Len(), m.Len())
			k, keys := reflect.New(t.Key()), &writer{}
			for it := m.MapRange(); it.Next(); {
				start := len(keys.out)
				k.Elem().SetIterKey(it)
				key.put(keys, k.UnsafePointer())
				values.Index(len(entries)).SetIterValue(it)
				entries = append(entries, entry{start, len(keys.out), len(entries)})
			}
			if len(keys.seen) > 0 || keys.err != nil {
				w.fail("%s has keys that Go compares by address: use keys made of numbers and strings", path)
			}
			slices.SortFunc(entries, func(a, b entry) int {
				return bytes.Compare(keys.out[a.start:a.end], keys.out[b.start:b.end])
			})
			w.uint(uint64(len(entries)))
			for _, e := range entries {
				w.out = append(w.out, keys.out[e.start:e.end]...)
				w.inside(elem, values.Index(e.index).Addr().UnsafePointer())
			}
		},
		get: func(r *reader, p unsafe.Pointer) {
			if !r.first(p, func() reflect.Value { return reflect.MakeMap(t) }) {
				return
			}
			m, k, v := reflect.NewAt(t, p).Elem(), reflect.New(t.Key()), reflect.New(t.Elem())
			for range r.uint() {
				k.Elem().SetZero()
				v.Elem().SetZero()
				key.get(r, k.UnsafePointer())
				elem.get(r, v.UnsafePointer())
				m.SetMapIndex(k.Elem(), v.Elem())
			}
		},
	}
}

// dynamic handles interfaces, as the name of the type inside and its value.
func dynamic(t reflect.Type, path string) coder {
	return coder{
		maps: true, deep: true,
		put: func(w *writer, p unsafe.Pointer) {
			v := reflect.NewAt(t, p).Elem().Elem()
			if !v.IsValid() {
				w.uint(0)
				return
			}
			c, err := coderFor(v.Type(), path)
			if err != nil {
				w.fail("%w", err)
				return
			}
			w.out = AppendString(w.out, nameOf(v.Type()))
			held := reflect.New(v.Type())
			held.Elem().Set(v)
			w.inside(c, held.UnsafePointer())
		},
		get: func(r *reader, p unsafe.Pointer) {
			var name string
			if name, r.in = CutString(r.in); name == "" {
				return
			}
			inner, _ := typesByName.Load(name)
			held := reflect.New(inner.(reflect.Type))
			c, _ := coderFor(held.Type().Elem(), path) // it compiled when the value was encoded
			c.get(r, held.UnsafePointer())
			reflect.NewAt(t, p).Elem().Set(held.Elem())
		},
	}
}

var typesByName sync.Map // string -> reflect.Type

// nameOf returns a name that belongs to t alone.
func nameOf(t reflect.Type) string {
	for name := t.String(); ; name += "'" {
		if owner, _ := typesByName.LoadOrStore(name, t); owner == t {
			return name
		}
	}
}

// expose lifts reflect's ban on using an addressable, unexported field.
func expose(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

func stringBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// frozen returns b as a string. Nothing may write to b afterwards.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
