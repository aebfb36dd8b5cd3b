package state_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/recount/recount/internal/seeded"
	"github.com/recount/recount/state"
)

func encode[T any](t interface{ Fatal(...any) }, v T) string {
	codec, err := state.NewCodec[T]("state")
	if err != nil {
		t.Fatal(err)
	}
	out, err := codec.Append(nil, &v)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func copyOf[T any](t interface{ Fatal(...any) }, v T) (copied T) {
	codec, _ := state.NewCodec[T]("state")
	if rest := codec.Decode(encode(t, v), &copied); rest != "" {
		t.Fatal("bytes left over: ", len(rest))
	}
	return copied
}

type rich struct {
	Flag   bool
	Small  int8
	Large  uint64
	Text   string
	Pair   [2]int16
	List   [][]bool
	Votes  map[string][]int32
	Nested *struct{ Set map[[2]uint8]struct{} }
}

func TestEncodingsAreEqualExactlyIfValuesAre(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		a, b := rapid.Make[rich]().Draw(t, "a"), rapid.Make[rich]().Draw(t, "b")
		if diff := cmp.Diff(a, copyOf(t, a)); diff != "" {
			t.Fatal(diff)
		}
		changed, field := copyOf(t, a), rapid.IntRange(0, reflect.TypeFor[rich]().NumField()-1).Draw(t, "field")
		reflect.ValueOf(&changed).Elem().Field(field).Set(reflect.ValueOf(b).Field(field))
		if same := encode(t, a) == encode(t, changed); same != cmp.Equal(a, changed) {
			t.Fatalf("the encodings are equal: %t, with this difference:\n%s", same, cmp.Diff(a, changed))
		}
	})
}

func TestWhatCodeCanTellApartIsKeptApart(t *testing.T) {
	type hidden struct {
		list []int
		a, b *int
		m    map[int]int
		v    fmt.Stringer
		f    float64
	}
	one := new(1)
	seen := map[string]int{}
	for i, v := range []hidden{
		{}, {list: []int{}}, {list: []int{0}}, {m: map[int]int{}}, {m: map[int]int{0: 0}}, {a: one}, {b: one}, {a: one, b: one}, {a: one, b: new(1)},
		{v: reflect.Invalid}, {v: reflect.ChanDir(0)}, {f: 0.5},
	} {
		if j, dup := seen[encode(t, v)]; dup {
			t.Errorf("values %d and %d have the same encoding", j, i)
		}
		if seen[encode(t, v)] = i; encode(t, copyOf(t, v)) != encode(t, v) {
			t.Errorf("the copy of value %d differs", i)
		}
	}
}

type cell struct {
	next  *cell
	value int
}

func TestACopySharesNothingAndKeepsItsShape(t *testing.T) {
	loop := &cell{value: 1}
	loop.next = &cell{loop, 2}
	copied := copyOf(t, loop)
	if copied == loop || copied.next.next != copied || copied.next.value != 2 {
		t.Errorf("got %+v", copied)
	}
	if got, want := state.Format(reflect.ValueOf(loop)), "{next: {next: (cycle), value: 2}, value: 1}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func refusal[T any](v *T) error {
	codec, err := state.NewCodec[T]("state")
	if err == nil {
		_, err = codec.Append(nil, v)
	}
	return err
}

func TestWhatIsNotDataIsRefusedWithItsPath(t *testing.T) {
	inner := &struct {
		items []int
		best  *int
	}{items: []int{1, 2}}
	inner.best = &inner.items[1]
	type endless []endless
	self := endless{nil}
	self[0] = self
	for want, err := range map[string]error{
		"state.peers[].notify is a chan": refusal(&struct{ peers []struct{ notify chan int } }{}),
		"state.hook is a func":           refusal(&struct{ hook any }{func() {}}),
		"state.best points to":           refusal(inner),
		"compares by address":            refusal(&map[*int]bool{new(1): true}),
		"contain itself":                 refusal(&self),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFormat(t *testing.T) {
	type Base struct{ Leads bool }
	value := struct {
		Base
		kind  reflect.Kind
		votes map[int]string
	}{kind: reflect.Bool, votes: map[int]string{10: "no\x1b[0m", 9: "yes"}}
	if got, want := state.Format(reflect.ValueOf(value)), `{Leads: false, kind: bool, votes: {9: yes, 10: "no\x1b[0m"}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
