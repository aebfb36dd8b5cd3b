package main

import (
	"context"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/recount/recount"
	"github.com/recount/recount/algorithms"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

func (b *bench) stabilization() {
	spin := func(n int) timing { return b.spin(fmt.Sprint("dijkstra.pml -DN=", n), "-DNP -DNOREDUCE", "-l -w26") }
	seven, eight := spin(7), spin(8)
	diagrams := b.recount("check dijkstra -t ring:12 --daemon central --measure steps")
	explicit := b.recount("check dijkstra -t ring:8 --daemon central --reduce none")
	b.row("Dijkstra 12, diagrams, with the worst case|%v|%.2f times SPIN's time for 7 (%v)", diagrams, diagrams.seconds/seven.seconds, seven)
	b.row("Dijkstra 8, explicit|%v|%s against SPIN (%v)", explicit, against(explicit, eight), eight)
	b.endTable()
}

// reach finds the largest instances that get a verdict in time.
func (b *bench) reach() {
	only, err := regexp.Compile(b.only)
	if b.fail(err); err != nil {
		return
	}
	for _, c := range []struct{ name, spec string }{{"ghs clique", "complete:%d"}, {"ghs two-row grid", "grid:2x%d"}, {"ghs three-row grid", "grid:3x%d"}} {
		if only.MatchString(c.name) {
			b.largest(c.name, algorithms.GHS, c.spec, false)
		}
	}
	for _, a := range algorithms.All() {
		m, err := a.Bind(a.DefaultNetwork())
		if b.fail(err); err != nil || m.Traits().Daemon == "" {
			continue
		}
		kind, _, _ := strings.Cut(a.Needs.Example, ":")
		for _, daemon := range model.Daemons() {
			if name := a.Name + " " + string(daemon); only.MatchString(name) {
				primes := strings.Contains(a.Assumes, "prime")
				b.largest(name, a, kind+":%d", primes, recount.Daemon(daemon), recount.Measure(props.Steps))
			}
		}
	}
}

// largest tries ever larger sizes, from 20 on in steps of a quarter.
func (b *bench) largest(name string, a recount.Algorithm, spec string, primes bool, options ...recount.Option) {
	best := "none"
	for n := 3; b.err == nil; n++ {
		if primes && !big.NewInt(int64(n)).ProbablyPrime(0) {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), b.within)
		began := time.Now()
		r, err := recount.Check(ctx, a, topology.Parse(fmt.Sprintf(spec, n)), options...)
		took := time.Since(began)
		if cancel(); err != nil || r.Limit != "" {
			break
		}
		best = fmt.Sprintf("%s\t%s\t%.1f s\t%.2g states", r.Instance.Topology, r.Verdict, took.Seconds(), new(big.Float).SetInt(r.States))
		if n >= 20 {
			n += n / 4
		}
	}
	b.row("%s|%s", name, best)
	b.fail(b.out.Flush())
}
