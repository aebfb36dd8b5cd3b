package algorithms

import (
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// printed is the variant that follows the source's figure as it stands.
const printed = "printed"

// late says what becomes of an initiator that a message reaches while it sleeps.
var late = recount.Choice("late", "what an initiator does if a message wakes it: stand first, or only relay", "start", "passive")

// A kind tells the messages of an algorithm apart.
type kind string

const (
	elect   kind = "elect"
	elected kind = "elected"
)

// A ballot is a message that carries one id.
type ballot struct {
	kind kind
	id   int
}

func (b ballot) String() string { return fmt.Sprintf("%s(%d)", b.kind, b.id) }

// decide returns the status of a node that has learned who leads.
func decide(own, leader int) model.Status {
	return model.Status{Leads: own == leader, Lost: own != leader, Leader: leader}
}

// bounded returns an election whose source claims a bound on its messages.
func bounded(system model.System, messages int) recount.Spec {
	return recount.Spec{System: system, OnRequest: []props.Property{printedBound(messages)}}
}

func printedBound(messages int) props.Property { return props.MessageBound("printed-bound", messages) }

// initiators returns how many nodes may wake by themselves.
func initiators(g topology.Graph) (k int) {
	for pos := range g.N() {
		if g.Initiates(pos) {
			k++
		}
	}
	return k
}

// below returns 0 to k-1.
func below(k int) []int {
	numbers := make([]int, k)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
