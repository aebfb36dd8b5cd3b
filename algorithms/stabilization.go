package algorithms

import (
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
)

// stabilizing returns an algorithm that reaches the legitimate configurations, and stays there.
func stabilizing(system model.System, legitimate props.Condition) recount.Spec {
	return recount.Spec{System: system, Claims: props.Stabilizes(legitimate)}
}

// fallingSilent returns a stabilizing algorithm whose nodes then stop moving.
func fallingSilent(system model.System, legitimate props.Condition) recount.Spec {
	return recount.Spec{System: system, Claims: append(props.Stabilizes(legitimate), props.Silence(legitimate))}
}

// listable refuses an instance whose domains are too large, before any is built.
func listable(name string, nodes, each int, what, cure string) error {
	if each > model.MaxDomains/nodes {
		return fmt.Errorf("%s would have %d nodes with %d %s each, and at most %d fit in all: %s", name, nodes, each, what, model.MaxDomains, cure)
	}
	return nil
}

// mod is the remainder that is never negative.
func mod(a, k int) int { return (a%k + k) % k }
