package algorithms

import (
	"fmt"
	"strings"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
)

var ilsStarts = recount.Text("starts",
	"clean is any labels with all else wiped; a string of labels is one such start; sampled is random configurations, as many as --sample says",
	"clean", "clean, sampled or a label for each node, such as 0110010",
	func(s string) bool { return s == "clean" || s == "sampled" || s != "" && strings.Trim(s, "01") == "" })

const (
	ilsSample    = 100
	ilsMostClean = 16 // nodes, for listing every clean start
)

// ilsStarting gives a system the starts that a value of ilsStarts names.
func ilsStarting(system model.Shared[ilsState], starts string, n int) (model.Shared[ilsState], error) {
	switch {
	case starts == "sampled":
		system.Sample = ilsSample
	case starts == "clean" && n > ilsMostClean:
		return system, fmt.Errorf("%d nodes have too many clean starts: use at most %d, or set starts to a label for each node", n, ilsMostClean)
	case starts == "clean":
		for labels := range 1 << n {
			system.Starts = append(system.Starts, ilsClean(fmt.Sprintf("%0*b", n, labels)))
		}
	case len(starts) != n:
		return system, fmt.Errorf("starts=%s does not fit a ring of %d nodes: give one label for each", starts, n)
	default:
		system.Starts = [][]ilsState{ilsClean(starts)}
	}
	return system, nil
}

// ilsClean returns the configuration that figure 4.6 sets up, with these labels by position.
func ilsClean(labels string) (nodes []ilsState) {
	wiped := ilsLane{token: ilsWipe}
	for _, label := range []byte(labels) {
		nodes = append(nodes, ilsState{label: label - '0', left: wiped, right: wiped})
	}
	return nodes
}

// ilsDomain returns all 6,272 states of a node, with a clean one first.
func ilsDomain() (states []ilsState) {
	var lanes []ilsLane
	for token := range ilsWantFlip + 1 {
		lanes = append(lanes, ilsLane{token, false, false}, ilsLane{token, true, false}, ilsLane{token, false, true}, ilsLane{token, true, true})
	}
	for _, left := range lanes {
		for _, right := range lanes {
			for _, lead := range []bool{false, true} {
				for turn := range uint8(2) {
					states = append(states, ilsState{0, turn, lead, left, right}, ilsState{1, turn, lead, left, right})
				}
			}
		}
	}
	return states
}
