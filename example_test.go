package recount_test

import (
	"context"
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/algorithms"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

func ExampleCheck() {
	result, err := recount.Check(context.Background(), algorithms.ChangRoberts, topology.Ring(5).Descending(),
		recount.Measure(props.Messages), recount.Unreduced())
	fmt.Println(result.Verdict, result.States, result.Measures[props.Messages], err)
	// Output: holds 489 10..20 <nil>
}

func ExampleSweep() {
	result, err := recount.Sweep(context.Background(), algorithms.ChangRoberts, topology.ParseFamily("ring:2..6").AllIDs(),
		recount.Verify(props.MessageBound("cheap", 13)))
	fmt.Println(result.Verdict, result.Instance, err)
	// Output: violated chang-roberts -t ring:4 --ids 1,4,3,2 <nil>
}
