package graphfile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A number keeps integers exact beyond the precision of a float64.
type number struct {
	real    float64
	whole   int
	isWhole bool
}

// parseNumber reads a finite decimal number. 3.0 and 3e0 are whole.
func parseNumber(s string) (number, bool) {
	if s == "" || len(s) > maxName || strings.Trim(s, "0123456789+-.eE") != "" { // ParseFloat would take NaN and hexadecimal
		return number{}, false
	}
	if n, err := strconv.Atoi(s); err == nil {
		return number{float64(n), n, true}, true
	}
	f, err := strconv.ParseFloat(s, 64)
	if math.Abs(f) < 1<<53 && f == float64(int(f)) {
		return number{f, int(f), true}, err == nil
	}
	return number{real: f}, err == nil
}

func isNumber(s string) bool {
	_, ok := parseNumber(s)
	return ok
}

func (n number) compare(m number) int {
	return cmp.Or(cmp.Compare(n.real, m.real), cmp.Compare(n.whole, m.whole))
}

func (l link) number() (number, error) {
	n, ok := parseNumber(l.weight)
	if !ok {
		return n, errorAt(l.line, "the weight %s is not a number: write it like 3 or 2.5", quote(l.weight))
	}
	return n, nil
}

// adoptSpares makes the spare attribute the weight, if the draft has no better.
func (d *draft) adoptSpares() {
	if len(d.links) == 0 || slices.ContainsFunc(d.links, func(l link) bool { return l.weight != "" || !isNumber(l.spare) }) {
		return
	}
	for i := range d.links {
		d.links[i].weight = d.links[i].spare
	}
	d.note("took each edge's %s as its weight", d.spare)
}

// agree returns whichever of two mentions of an edge has a weight, and refuses
// two different weights.
func agree(first, second link) (link, error) {
	if second.weight == "" || second.weight == first.weight {
		return first, nil
	} else if first.weight == "" {
		return second, nil
	}
	a, errA := first.number()
	b, errB := second.number()
	if err := cmp.Or(errA, errB); err != nil || a == b {
		return first, err
	}
	return first, errorAt(second.line, "%v has the weight %s, but %s on line %d: two nodes share one edge, so keep one weight",
		second, quote(second.weight), quote(first.weight), first.line)
}

// weights returns the links' weights as integers, or nil if they have none.
func (d *draft) weights(links []link) ([]int, error) {
	weighted := slices.IndexFunc(links, func(l link) bool { return l.weight != "" })
	if weighted < 0 {
		return nil, nil
	}
	var assumed tally
	numbers, weights, whole := make([]number, len(links)), make([]int, len(links)), true
	for i, l := range links {
		if l.weight == "" && !d.unitWeight {
			return nil, errorAt(l.line, "%v has no weight, but the one on line %d has: give every edge a weight, or none", l, links[weighted].line)
		} else if l.weight == "" {
			l.weight = "1"
			assumed.add(l.line)
		}
		n, err := l.number()
		if err != nil {
			return nil, err
		}
		numbers[i], weights[i], whole = n, n.whole, whole && n.isWhole
	}
	assumed.tell(d, "gave the default weight 1 to %s", "edge")
	if !whole {
		distinct := slices.Compact(slices.SortedFunc(slices.Values(numbers), number.compare))
		for i, n := range numbers {
			below, _ := slices.BinarySearchFunc(distinct, n, number.compare)
			weights[i] = below + 1
		}
		d.note("replaced the weights by their ranks, 1 to %d, as they are not all integers", len(distinct))
	}
	return weights, nil
}
