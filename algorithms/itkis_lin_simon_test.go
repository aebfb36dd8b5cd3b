package algorithms

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/internal/seeded"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

const (
	ilsThreeSegments = "0110010" // of 2, 2 and 3 nodes
	ilsLoops         = "again and again"
	ilsHalts         = "no step is possible"
)

func ilsSystem(t *testing.T, faults ilsFaults, starts string, n int) model.Shared[ilsState] {
	t.Helper()
	system, err := ilsStarting(itkisLinSimon(faults), starts, n)
	if err != nil {
		t.Fatal(err)
	}
	return system
}

// ilsCensus counts the reachable and the legitimate configurations of up to 7 nodes
// under the central daemon, without the engine.
func ilsCensus(faults ilsFaults, starts [][]ilsState) (reachable, legitimate int) {
	type ring [7]ilsState
	var rings []ring
	var sources [][]int
	index := map[ring]int{}
	number := func(r ring) int {
		if _, ok := index[r]; !ok {
			index[r], rings, sources = len(rings), append(rings, r), append(sources, nil)
		}
		return index[r]
	}
	for _, start := range starts {
		var r ring
		copy(r[:], start)
		number(r)
	}
	var unsettled []int
	for i, n := 0, len(starts[0]); i < len(rings); i++ {
		leaders, changes := 0, false
		for pos := range n {
			next, before := rings[i], rings[i][pos]
			ilsNode{&next[pos], next[(pos+n-1)%n], next[(pos+1)%n], faults}.pass()
			if next[pos] != before {
				to := number(next)
				sources[to] = append(sources[to], i)
			}
			if changes = changes || next[pos].lead != before.lead; before.lead {
				leaders++
			}
		}
		if changes || leaders != 1 {
			unsettled = append(unsettled, i)
		}
	}
	out := map[int]bool{}
	for ; len(unsettled) > 0; unsettled = unsettled[1:] {
		if i := unsettled[0]; !out[i] {
			out[i], unsettled = true, append(unsettled, sources[i]...)
		}
	}
	return len(rings), len(rings) - len(out)
}

func TestItkisLinSimonsCountsAndWorstSteps(t *testing.T) {
	for _, c := range []struct {
		variant               string
		faults                ilsFaults
		n                     int
		starts                string
		reachable, legitimate int
		steps                 props.Amount
	}{
		{printed, ilsAsPrinted, 3, "clean", 62, 0, props.Unbounded},
		{ilsCharitable, ilsWithoutTypos, 3, "clean", 26, 18, 2},
		{ilsCharitable, ilsWithoutTypos, 7, ilsThreeSegments, 36, 0, props.Unbounded},
		{recount.Working, ilsFaults{}, 3, "clean", 326, 318, 2},
		{recount.Working, ilsFaults{}, 5, "clean", 16_602, 8_550, 79},
		{recount.Working, ilsFaults{}, 7, ilsThreeSegments, 116_844, 43_556, 173},
	} {
		t.Run(fmt.Sprint(c.variant, "/", c.n), func(t *testing.T) {
			r, err := recount.Check(t.Context(), ItkisLinSimon, topology.BiRing(c.n),
				recount.Variant(c.variant), recount.Set("starts", c.starts), recount.Measure(props.Steps), recount.Unreduced())
			if err != nil {
				t.Fatal(err)
			}
			if r.States.Int64() != int64(c.reachable) || r.Holds() != (c.steps != props.Unbounded) || r.Holds() && r.Measures[props.Steps].Max != c.steps {
				t.Errorf("want %d states and at most %v steps, but got:\n%v", c.reachable, c.steps, r)
			}
			reachable, legitimate := ilsCensus(c.faults, ilsSystem(t, c.faults, c.starts, c.n).Starts)
			if reachable != c.reachable || legitimate != c.legitimate {
				t.Errorf("%d of %d configurations are legitimate, want %d of %d", legitimate, reachable, c.legitimate, c.reachable)
			}
		})
	}
}

func TestItkisLinSimonAsPrintedNeverSettles(t *testing.T) {
	trace := surveyFault(t, "convergence", ilsLoops, ItkisLinSimon, topology.BiRing(3), recount.Variant(printed), recount.Set("starts", "001"))
	if trace.LoopStart == nil || *trace.LoopStart != 3 || len(trace.Steps) != 3+36 {
		t.Errorf("want 3 steps and then a loop of 36, but got:\n%v", trace)
	}
	for _, n := range []int{3, 5, 7} {
		if _, legitimate := ilsCensus(ilsAsPrinted, ilsSystem(t, ilsAsPrinted, "clean", n).Starts); legitimate > 0 {
			t.Errorf("the clean starts of %d nodes lead to %d legitimate configurations", n, legitimate)
		}
	}
}

func TestItkisLinSimonWithoutItsTyposHaltsWithNoLeader(t *testing.T) {
	system, start := itkisLinSimon(ilsWithoutTypos), ilsClean("001")
	start[0].turn, start[1].right.token = 1, ilsReply
	system.Starts = [][]ilsState{start}
	trace := surveyFault(t, "convergence", ilsHalts+", with no leader", system, topology.BiRing(3), recount.Verify(props.Stabilizes(ilsLegitimate)...))
	if len(trace.Steps) != 3 {
		t.Errorf("it halts after %d steps, want 3", len(trace.Steps))
	}
}

func TestItkisLinSimonWithoutItsTyposHaltsWithThreeLeaders(t *testing.T) {
	recounttest.Check(t, ItkisLinSimon, topology.BiRing(5), recount.Variant(ilsCharitable))
	surveyFault(t, "convergence", ilsHalts+", with nodes 1, 3 and 5 leading", ItkisLinSimon, topology.BiRing(7),
		recount.Variant(ilsCharitable), recount.Set("starts", ilsThreeSegments))

	hopeless := 0
	for _, start := range ilsSystem(t, ilsWithoutTypos, "clean", 7).Starts {
		if _, legitimate := ilsCensus(ilsWithoutTypos, [][]ilsState{start}); legitimate == 0 {
			hopeless++
		}
	}
	if hopeless != 14 {
		t.Errorf("%d clean starts can never stabilize, want 14", hopeless)
	}
}

func TestItkisLinSimonFailsWithEachPrintedFaultAlone(t *testing.T) {
	for name, c := range map[string]struct {
		faults          ilsFaults
		n               int
		starts, problem string
	}{
		"neighboursMark": {ilsFaults{neighboursMark: true}, 5, "clean", ilsLoops},
		"copiesLabel":    {ilsFaults{copiesLabel: true}, 7, ilsThreeSegments, ilsLoops},
		"neighboursTurn": {ilsFaults{neighboursTurn: true}, 5, "clean", ilsHalts},
		"overwrites":     {ilsFaults{overwrites: true}, 7, ilsThreeSegments, ilsHalts + ", with nodes 1, 3 and 5 leading"},
		"impatient":      {ilsFaults{impatient: true}, 7, ilsThreeSegments, ilsLoops},
		"measuresMoving": {ilsFaults{measuresMoving: true}, 3, "clean", ilsLoops},
		"keepsConsent":   {ilsFaults{keepsConsent: true}, 7, ilsThreeSegments, ilsHalts},
		"blinks":         {ilsFaults{blinks: true}, 3, "clean", ilsLoops},
	} {
		t.Run(name, func(t *testing.T) {
			surveyFault(t, "convergence", c.problem, ilsSystem(t, c.faults, c.starts, c.n), topology.BiRing(c.n),
				recount.Verify(props.Stabilizes(ilsLegitimate)...), recount.Fairness(model.Weak))
		})
	}
}

func TestItkisLinSimonOnlyGrowsIfNodesAskUnprobed(t *testing.T) {
	r := recounttest.Check(t, ilsSystem(t, ilsFaults{asksUnprobed: true}, "clean", 5), topology.BiRing(5),
		recount.Verify(props.Stabilizes(ilsLegitimate)...), recount.Unreduced())
	if want := int64(51_362); r.States.Int64() != want {
		t.Errorf("%v states, want %d", r.States, want)
	}
}

func TestItkisLinSimonNeedsAnOddRingAndACentralDaemon(t *testing.T) {
	surveyFault(t, "convergence", ilsHalts+", with no leader", ItkisLinSimon, topology.BiRing(2), recount.Set("starts", "01"))
	surveyFault(t, "convergence", ilsHalts+", with no leader", ItkisLinSimon, topology.BiRing(4), recount.Set("starts", "0101"))
	surveyFault(t, "convergence", ilsLoops, ItkisLinSimon, topology.BiRing(4), recount.Set("starts", "0011"))
	surveyFault(t, "convergence", ilsLoops, ItkisLinSimon, topology.BiRing(3), recount.Set("starts", "000"), recount.Daemon(model.Synchronous))
}

func TestItkisLinSimonStabilizesFromArbitraryStarts(t *testing.T) {
	for _, g := range []topology.Graph{topology.BiRing(3), topology.BiRing(5)} {
		starts := rapid.SliceOfN(recounttest.Configurations(ItkisLinSimon, g), 1, 10)
		seeded.Check(t, 4, func(t *rapid.T) {
			some := starts.Draw(t, "starts")
			recounttest.Check(t, ItkisLinSimon, g, recount.From(some[0], some[1:]...))
		})
	}
}

func TestItkisLinSimonSamplesArbitraryConfigurations(t *testing.T) {
	for size, options := range map[int][]recount.Option{ilsSample: nil, 7: {recount.Sample(7, 2)}} {
		m, err := recount.Bind(ItkisLinSimon, topology.BiRing(3), append(options, recount.Set("starts", "sampled"))...)
		if err != nil {
			t.Fatal(err)
		}
		starts := m.Traits().Starts
		if starts.Sampled != size || starts.Listed != nil || slices.ContainsFunc(starts.Domains, func(d []model.Local) bool { return len(d) != 6272 }) {
			t.Errorf("%d starts are drawn from a list of %d, want %d from all 6,272 states of each node", starts.Sampled, len(starts.Listed), size)
		}
	}
}

func TestItkisLinSimonRefusesStartsThatItCannotUse(t *testing.T) {
	for starts, want := range map[string]string{
		"":      "use clean, sampled or a label for each node",
		"01210": "use clean, sampled or a label for each node",
		"011":   "does not fit a ring of 17 nodes",
		"clean": "too many clean starts",
	} {
		if _, err := recount.Bind(ItkisLinSimon, topology.BiRing(17), recount.Set("starts", starts)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("starts=%s: the error is %v, want %q", starts, err, want)
		}
	}
}
