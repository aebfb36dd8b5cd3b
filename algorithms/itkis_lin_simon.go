package algorithms

import (
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// ItkisLinSimon elects a leader from any configuration of a ring of identical nodes,
// each with a constant number of states.
//
// Every node has a label, 0 or 1. A segment is a longest stretch in which the labels
// alternate, so a border lies between two equal labels, and an odd ring has at least
// one. The node on the right of a border is a head, and the one on its left a tail.
// They measure their two segments against each other: each sends a probe to the far
// end, and every reply moves a mark one node further out. When a mark reaches the end,
// the border there travels back through that segment, inverting its labels, and
// segments merge. On a prime ring, several segments cannot all be equally long, so
// one is left. It measures itself for ever, and the head that sends its probes leads.
//
// The repairs are ours. They have been tested from many starts, and not proved.
var ItkisLinSimon = recount.Algorithm{
	Name:    "itkis-lin-simon",
	Summary: "segments of a prime ring measure each other and merge, in constant space",
	Source:  "the survey, section 4.2.2, figures 4.6 to 4.16",
	Assumes: "n is an odd prime, the ring is oriented, the daemon is central",
	Cost:    "O(n²) steps, and a constant number of states for each node",
	Needs:   topology.OrientedRing,
	Params:  []recount.Parameter{ilsStarts},
	Variants: []recount.Version{
		{Name: printed, Doc: "the figures to the letter; the leader never settles"},
		{Name: ilsCharitable, Doc: "the figures with three typos corrected; no reply comes back, which takes 7 nodes to show from a clean start"},
	},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		faults := map[string]ilsFaults{printed: ilsAsPrinted, ilsCharitable: ilsWithoutTypos}[s.Variant]
		system, err := ilsStarting(itkisLinSimon(faults), ilsStarts.In(s), g.N())
		return recount.Spec{System: system, Claims: props.Stabilizes(ilsLegitimate)}, err
	},
}

const ilsCharitable = "charitable"

// ilsFaults are the ways in which the printed figures differ from the working rules.
type ilsFaults struct {
	// The typos.
	neighboursMark bool // the end of a segment reads the mark across the border
	copiesLabel    bool // a head copies its neighbour's label into its turn
	neighboursTurn bool // a tail compares its left neighbour's turn in place of its own

	// What is left when they are corrected.
	overwrites     bool // a probe overwrites any token
	impatient      bool // a border takes its own wait for a reply to be an error
	measuresMoving bool // a border goes on measuring while it travels
	keepsConsent   bool // a wipe leaves the consent to flip
	blinks         bool // lead is set anew for as long as a probe stays
	asksUnprobed   bool // a node asks for a reply without having probed
}

var (
	ilsAsPrinted    = ilsFaults{true, true, true, true, true, true, true, true, true}
	ilsWithoutTypos = ilsFaults{false, false, false, true, true, true, true, true, true}
)

type ilsToken uint8

const (
	ilsWipe      ilsToken = iota // abandons a measurement
	ilsIdle                      // nothing is passing
	ilsProbe                     // runs out to the end of the segment
	ilsReply                     // comes back from there
	ilsFlip                      // comes back in its place, and carries the border along
	ilsWantReply                 // asks a neighbour to hand over its reply
	ilsWantFlip                  // likewise, its flip
)

func (t ilsToken) String() string {
	return [...]string{"wipe", "idle", "probe", "reply", "flip", "want-reply", "want-flip"}[t]
}

// An ilsLane is a node's part in the measurement that runs in one direction.
type ilsLane struct {
	token   ilsToken
	mark    bool // the measurement has got this far
	consent bool // a probe has passed, so a flip may come back
}

func (l ilsLane) holds(tokens ...ilsToken) bool { return slices.Contains(tokens, l.token) }

// reset leaves a token in the lane, and nothing else.
func (l *ilsLane) reset(token ilsToken) { *l = ilsLane{token: token} }

func (l ilsLane) String() string {
	text := l.token.String()
	if l.mark {
		text += "+mark"
	}
	if l.consent {
		text += "+consent"
	}
	return text
}

type ilsState struct {
	label, turn uint8 // 0 or 1; the turn changes with each reply
	lead        bool
	left, right ilsLane
}

// ilsLegitimate cannot go by labels, because the last border keeps travelling.
var ilsLegitimate = props.Settled(func(s ilsState) bool { return s.lead }, func(nodes []props.At[bool]) bool {
	leaders := 0
	for _, node := range nodes {
		if node.V {
			leaders++
		}
	}
	return leaders == 1
})

func itkisLinSimon(faults ilsFaults) model.Shared[ilsState] {
	type cell = model.Cell[ilsState]
	return model.Shared[ilsState]{
		Domain: func(model.Self) []ilsState { return ilsDomain() },
		Status: func(s ilsState) model.Status { return model.Status{Leads: s.lead} },
		Rules: []model.Rule[cell]{
			model.When("pass", nil, func(c *cell) { ilsNode{&c.S, c.Left(), c.Right(), faults}.pass() }),
		},
	}
}

// An ilsNode is a node in the middle of a move, between its neighbours l and r.
type ilsNode struct {
	*ilsState
	l, r   ilsState
	faults ilsFaults
}

// An ilsSide is a node that faces along one of its lanes. Most rules come as two
// halves that are mirror images, and are written once for a side.
type ilsSide struct {
	ilsNode
	own, other    *ilsLane
	ahead, behind ilsNeighbour
}

// An ilsNeighbour is a neighbour as a side sees it: its lane of the same direction, and the other.
type ilsNeighbour struct {
	label uint8
	ilsLane
	other ilsLane
}

func (n ilsNode) sides() (left, right ilsSide) {
	l, r := n.l, n.r
	return ilsSide{n, &n.left, &n.right, ilsNeighbour{l.label, l.left, l.right}, ilsNeighbour{r.label, r.left, r.right}},
		ilsSide{n, &n.right, &n.left, ilsNeighbour{r.label, r.right, r.left}, ilsNeighbour{l.label, l.right, l.left}}
}

// pass is one move: all the rules in order, each seeing what those before it wrote.
func (n ilsNode) pass() {
	left, right := n.sides()
	probed := n.right.token == ilsProbe

	if n.l.label == n.label && n.label == n.r.label { // a segment of one
		n.label = 1 - n.label
	}
	right.takeFlip()
	right.yieldFlip()
	if refused := left.takeFlip(); refused {
		n.turn = n.r.turn
	}
	if stopped := left.yieldFlip(); stopped && n.r.right.token == ilsReply {
		n.turn = n.r.turn
	} else if stopped {
		n.turn = 1 - n.r.turn
	}
	right.spreadWipe()
	left.spreadWipe()
	right.dropRequest()
	left.dropRequest()
	for _, measure := range []func(){
		left.turnProbe, right.turnProbe,
		n.probeAsHead, n.probeAsTail,
		right.passReply, left.passReply,
		right.passProbe, left.passProbe,
	} {
		if !n.moving() || n.faults.measuresMoving {
			measure()
		}
	}
	if n.right.token == ilsProbe && (!probed || n.faults.blinks) {
		n.lead = n.head()
	}
}

func (n ilsNode) head() bool { return n.label == n.l.label && n.label != n.r.label }
func (n ilsNode) tail() bool { return n.label == n.r.label && n.label != n.l.label }

func (n ilsNode) moving() bool {
	return n.right.token == ilsFlip || n.left.token == ilsFlip || n.l.right.token == ilsWantFlip || n.r.left.token == ilsWantFlip
}

func (s ilsSide) borderAhead() bool  { return s.label == s.ahead.label }
func (s ilsSide) borderBehind() bool { return s.label == s.behind.label }

// flip carries the border ahead of a node to behind it.
func (s ilsSide) flip() {
	s.label, s.turn = 1-s.label, 0
	s.own.reset(ilsFlip)
	s.other.reset(ilsWipe)
}

// takeFlip asks for the flip across the border, and flips once its holder has let go.
func (s ilsSide) takeFlip() (refused bool) {
	willing := s.own.consent && s.borderAhead()
	if willing && s.ahead.token == ilsFlip && s.own.token != ilsFlip {
		s.own.token, s.own.mark = ilsWantFlip, false
	}
	if s.own.token == ilsWantFlip && s.ahead.token == ilsIdle {
		if !willing {
			s.own.reset(ilsWipe)
			return true
		}
		s.flip()
	}
	return false
}

// yieldFlip lets go of a flip that is asked for, and stops one that nobody will ask for.
func (s ilsSide) yieldFlip() (stopped bool) {
	if s.own.token != ilsFlip {
		return false
	}
	if s.behind.token == ilsWantFlip {
		s.own.reset(ilsIdle)
	} else if !s.behind.consent || !s.borderBehind() {
		s.own.reset(ilsWipe)
		return true
	}
	return false
}

func (s ilsSide) spreadWipe() {
	if !s.borderBehind() && s.behind.token == ilsWipe {
		*s.own = ilsLane{token: ilsWipe, consent: s.own.consent && s.faults.keepsConsent}
	}
}

// dropRequest gives up asking for a token that is not there.
func (s ilsSide) dropRequest() {
	if s.own.token == ilsWantFlip && !s.ahead.holds(ilsFlip, ilsIdle) ||
		s.own.token == ilsWantReply && !s.ahead.holds(ilsReply, ilsIdle) {
		s.own.reset(ilsWipe)
	}
}

// turnProbe answers a probe at the end of its segment: with a flip if the mark has
// got there, and else with a reply.
func (s ilsSide) turnProbe() {
	if !s.borderAhead() || s.borderBehind() || s.own.token != ilsProbe {
		return
	}
	marked := s.own.mark
	if s.faults.neighboursMark {
		marked, s.own.mark = s.ahead.mark, false
	}
	if marked {
		s.flip()
	} else {
		s.own.token = ilsReply
	}
}

// probeAsHead sends the first probe when both sides of the border are wiped, and the
// next when both have their replies.
func (n ilsNode) probeAsHead() {
	if !n.head() || n.right.token == ilsReply && n.turn != n.l.turn {
		return
	}
	if n.turn != n.l.turn {
		n.right.token, n.turn = ilsWipe, n.l.turn
		if n.faults.copiesLabel {
			n.turn = n.l.label
		}
	}
	wiped := n.right.token == ilsWipe && n.r.right.token == ilsWipe && n.l.left.token == ilsWipe
	n.probe(&n.right, wiped || n.right.token == ilsReply && n.l.left.token == ilsReply)
}

// probeAsTail sends a probe when the head's reply is in, and the turn is not the head's.
func (n ilsNode) probeAsTail() {
	if !n.tail() {
		return
	}
	turn := n.turn
	if n.faults.neighboursTurn {
		turn = n.l.turn
	}
	if n.r.right.token == ilsReply && turn != n.r.turn {
		n.probe(&n.left, n.left.token == ilsWipe && n.l.left.token == ilsWipe || n.left.token == ilsReply)
	} else if n.r.right.token == ilsWipe {
		n.left.token = ilsWipe
	}
}

// probe sends a probe if the border is ready, and else wipes a lane that has none under way.
func (n ilsNode) probe(lane *ilsLane, ready bool) {
	waiting := lane.token == ilsProbe || lane.token == ilsWantReply && !n.faults.impatient
	if ready {
		*lane = ilsLane{token: ilsProbe, mark: true, consent: true}
	} else if !waiting {
		lane.reset(ilsWipe)
	}
}

// passReply does all the handing over between a node and the one ahead in its segment:
// it takes the reply of its own lane, and gives that of the other for the asker's mark.
func (s ilsSide) passReply() {
	if s.borderAhead() {
		return
	}
	if s.ahead.token == ilsReply && (s.own.token == ilsProbe || s.faults.asksUnprobed) {
		s.own.token = ilsWantReply
	}
	if s.own.token == ilsWantReply && s.ahead.token == ilsIdle {
		s.own.token, s.turn = ilsReply, 1-s.turn
	}
	if s.other.token == ilsReply && s.ahead.other.token == ilsWantReply {
		s.other.token, s.other.mark = ilsIdle, s.ahead.other.mark
	}
}

// passProbe copies the probe behind, though never past a wipe that has yet to move on.
func (s ilsSide) passProbe() {
	wiping := s.own.token == ilsWipe && s.ahead.token != ilsWipe && !s.borderAhead()
	free := s.own.holds(ilsIdle, ilsWipe, ilsProbe) || s.faults.overwrites
	if !s.borderBehind() && s.behind.token == ilsProbe && free && !wiping {
		s.own.token, s.own.consent = ilsProbe, true
	}
}
