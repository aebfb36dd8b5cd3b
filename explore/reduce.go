package explore

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"github.com/recount/recount/model"
	"github.com/recount/recount/state"
)

// A Reduction says whether one way of skipping states was used.
type Reduction struct {
	Name string `json:"name"` // "persistent-sets", "dead-messages" or "merged-states"
	Used bool   `json:"used"`
	Why  string `json:"why_not,omitempty"`
}

// Reductions returns what became of each reduction. It is empty if none was wanted.
func (g *Graph) Reductions() []Reduction { return g.reductions }

var machineMemory = sync.OnceValue(state.MachineMemory)

// DefaultMemory returns the limit in bytes that applies if [Options] set none.
func DefaultMemory() int64 { return machineMemory() / 4 * 3 }

// Search explores a machine's states breadth-first. Its error is a fault in Init;
// other faults, and limits, end the search and are kept in the graph.
func Search(ctx context.Context, m model.Machine, q Query, opts Options) (*Graph, error) {
	opts.Workers = cmp.Or(opts.Workers, runtime.GOMAXPROCS(0))
	opts.MaxMemory = cmp.Or(opts.MaxMemory, DefaultMemory())
	opts.Thorough = cmp.Or(opts.Thorough, 2048)
	s := &searcher{ctx: ctx, machine: m, query: q, opts: opts, audit: model.Auditor{Thorough: opts.Thorough}}
	for p := range m.Traits().Graph.N() {
		first, err := s.audit.Init(m, p)
		if err != nil {
			return nil, err
		}
		s.start = append(s.start, first)
	}
	if opts.Unreduced {
		return s.unreduced(), nil
	}
	whyNot := "lock-step rounds have no interleavings"
	if !m.Traits().Lockstep {
		if g := s.reduced(); g != nil {
			return g, nil
		}
		whyNot = "some run may never end"
	}
	g := s.unreduced()
	g.reductions = describe(whyNot, whyNot, whyNot)
	return g, nil
}

// A searcher makes the passes of one search.
//
// The first pass uses persistent sets, which need no preparation. Each time that
// it has doubled, the searcher spends a fraction of that effort on random walks
// and on a [quotient]; if it gets one, it starts again with that. A tainted pass
// widens the world for the next. All this depends only on the sets of states in
// whole levels, so it goes the same way for any number of workers.
type searcher struct {
	ctx     context.Context
	machine model.Machine
	query   Query
	opts    Options
	audit   model.Auditor
	start   []model.Local

	walker   *walker
	world    *world
	quotient *quotient
	effort   int    // the states of the passes given up
	tried    int    // the size of the last world that had no quotient
	whyNot   string // there is no quotient
	endless  bool
}

// maxPasses bounds the passes that a wrong guess at the world can waste.
const maxPasses = 12

func (s *searcher) graph(goals []Goal, q *quotient, reduced bool) *Graph {
	return newGraph(s.ctx, newTables(s.machine, &s.audit, q, newWatch(goals)), s.start, reduced, s.opts)
}

func (s *searcher) enough(g *Graph) bool { return s.query.Enough != nil && s.query.Enough(g) }

func (s *searcher) unreduced() *Graph {
	g := s.graph(s.query.Goals, nil, false)
	g.run(s.enough)
	return g
}

// reduced returns a reduced graph, or nil if there may be a cycle, around which a
// reduction could put a step off for ever.
func (s *searcher) reduced() *Graph {
	defer func() {
		if s.walker != nil {
			s.walker.Close()
		}
	}()
	s.whyNot = "the search was too small to repay the analysis"
	for pass := 1; ; pass++ {
		g, again := s.pass(pass <= maxPasses)
		if !again && !s.endless && (g.limit == nil || g.limit.Kind == "max-states") {
			var err error
			if s.endless, err = g.Cyclic(); err != nil && g.limit == nil {
				g.stopAt(err)
			}
		}
		if !again && !s.endless {
			g.reductions = s.describe(g)
			return g
		}
		s.effort += g.States()
		if g.Close(); s.endless {
			return nil
		}
		if g.quotient != nil {
			s.world.absorb(g.tables)
			if s.quotient, s.whyNot = nil, "new local states kept turning up"; pass < maxPasses {
				s.analyse(s.effort)
			}
		}
	}
}

// pass searches with the current quotient, and reports whether to start again.
func (s *searcher) pass(mayAnalyse bool) (g *Graph, again bool) {
	q := s.quotient
	g = s.graph(s.query.Goals, q, true)
	checkpoint, giveUp := 2048, 0
	if s.opts.Eager {
		checkpoint = 1
	}
	g.run(func(g *Graph) bool {
		if q != nil && q.tainted { // go on for a while, to find more of what the world lacks
			giveUp = cmp.Or(giveUp, 2*g.States()+s.effort/2)
			return g.States() > giveUp
		}
		if q == nil && g.States() >= checkpoint {
			checkpoint = 2 * g.States()
			if mayAnalyse && (s.walker == nil || g.growing()) {
				s.prepare(g)
			}
			again = s.quotient != nil
		}
		return again || s.endless || s.enough(g)
	})
	return g, again || q != nil && q.tainted
}

// growing reports whether the search still has most of its states ahead, so that
// starting again would waste little.
func (g *Graph) growing() bool {
	last := g.States() - int(g.expanded())
	return g.opts.Eager || 5*last >= g.States()
}

// prepare looks for a quotient, with an effort in proportion to the graph so far.
func (s *searcher) prepare(g *Graph) {
	if s.walker == nil {
		s.walker, s.world = newWalker(s.graph(nil, nil, false)), newWorld(s.machine, s.opts.Thorough)
	}
	s.world.absorb(g.tables)
	s.analyse(s.effort + g.States())
}

func (s *searcher) analyse(states int) {
	affordable := func() bool {
		return s.world.size() <= states/2 || s.effort > 0 && s.world.size() <= 8*states || s.opts.Eager
	}
	if s.walker.steps > 0 && !affordable() {
		s.whyNot = "there are too many local states to analyse"
		return
	}
	if s.endless = !s.walker.walkUntil(min(states/8+1, 1<<18)); s.endless {
		return
	}
	s.world.absorb(s.walker.tables)
	if size := s.world.size(); !affordable() || size > 1<<23 {
		s.whyNot = "there are too many local states to analyse"
	} else if size > s.tried {
		s.whyNot = ""
		if s.quotient = s.world.reduce(s.query, func() bool { return s.ctx.Err() != nil }); s.quotient == nil {
			s.tried = size
		}
	}
}

func (s *searcher) describe(g *Graph) []Reduction {
	persistent := "every step depended on another"
	for _, w := range g.workers {
		if w.pruned > 0 {
			persistent = ""
		}
	}
	dead, merged := cmp.Or(s.whyNot, "no message is ever dead"), cmp.Or(s.whyNot, "no local states behave alike")
	if s.query.Steps && s.whyNot == "" {
		dead = "no message is dead, or steps are counted and a link may block"
	}
	if s.query.LocalStates {
		merged = "local states are being counted"
	}
	if q := g.quotient; q != nil && q.drops {
		dead = ""
	}
	if q := g.quotient; q != nil && q.merges {
		merged = ""
	}
	return describe(persistent, dead, merged)
}

// describe takes the reason why each reduction was not used, or "".
func describe(persistent, dead, merged string) []Reduction {
	return []Reduction{
		{"persistent-sets", persistent == "", persistent},
		{"dead-messages", dead == "", dead},
		{"merged-states", merged == "", merged},
	}
}
