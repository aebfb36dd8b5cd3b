package algorithms

import (
	"cmp"
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
)

// A traversal takes one token from its root through every node and back. It
// returns the links on which the holder may send the token, or none when the token
// is home for good.
type traversal func(model.Self, traversalState) []model.Link

// A traversalState is what a node remembers of one traversal.
type traversalState struct {
	father model.Link   // where the token first came from; None at the root
	used   []model.Link // where the node has sent it, ascending
}

var traversalChoice = recount.Choice("choice", "where a traversal goes if it has a choice: to the lowest position, or anywhere", "lowest", "any")

// tarryTraversal uses each link once in each direction, and the father's last.
func tarryTraversal(self model.Self, t traversalState) []model.Link {
	unused := slices.DeleteFunc(slices.Clone(self.Links), func(l model.Link) bool { return slices.Contains(t.used, l) })
	if len(unused) == 1 {
		return unused
	}
	return slices.DeleteFunc(unused, func(l model.Link) bool { return l == t.father })
}

// cliqueTraversal has the root visit each neighbour, which sends the token back.
func cliqueTraversal(self model.Self, t traversalState) []model.Link {
	if t.father != model.None {
		return []model.Link{t.father}
	}
	return tarryTraversal(self, t)
}

// ringTraversal goes round once; on a two-way ring, in the order of the positions.
func ringTraversal(self model.Self, t traversalState) []model.Link {
	if t.father == model.None && len(t.used) > 0 {
		return nil
	}
	for _, l := range self.Links {
		if len(self.Links) == 1 || self.PeerPos(l) == (self.Pos+1)%self.N {
			return []model.Link{l}
		}
	}
	return nil
}

// traverse returns the link on which a node sends the token next, or None when
// the traversal is over, and notes it in t.
func traverse[S, M any](n *model.Node[S, M], t *traversalState, route traversal, anyChoice bool) model.Link {
	links := route(n.Self, *t)
	if len(links) == 0 {
		return model.None
	}
	next := slices.MinFunc(links, func(a, b model.Link) int { return cmp.Compare(n.PeerPos(a), n.PeerPos(b)) })
	if anyChoice && len(links) > 1 {
		next = links[n.Choose(len(links))]
	}
	if i, used := slices.BinarySearch(t.used, next); !used {
		t.used = slices.Insert(t.used, i, next)
	}
	return next
}
