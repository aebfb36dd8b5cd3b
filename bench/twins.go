package main

import "fmt"

// A twin is one state space, written for recount and for its peers.
type twin struct {
	name, check, safety string
	spin, table         string // the model, and the size of SPIN's hash table
	rumur               int    // the size for Rumur's model, if there is one
}

func changRoberts(n int) twin {
	return twin{
		fmt.Sprint("Chang-Roberts ", n), fmt.Sprint("check chang-roberts --ids desc -t ring:", n), "unique-leader",
		fmt.Sprint("chang_roberts.pml -DN=", n), map[bool]string{true: "-w22", false: "-w24"}[n == 10], n,
	}
}

func extinction(name, topology, defines string) twin {
	return twin{"extinction, " + name, "check extinction --ids desc --set late=passive -t " + topology, "unique-leader", "extinction.pml " + defines, "-w22", 0}
}

var (
	ring7   = extinction("ring 7", "biring:7", "-DN=7")
	clique4 = extinction("clique 4", "complete:4", "-DN=4 -DCLIQUE")
	twins   = []twin{
		changRoberts(10), changRoberts(11), ring7, clique4,
		{"GHS, clique 7", "check ghs --set elect=false -t complete:7", "branch-edges", "ghs.pml -DN=7", "-w24", 0},
	}
)

const unreducedSafety = "-DSAFETY -DNOREDUCE"

// against returns how many times faster and smaller ours is than theirs.
func against(ours, theirs timing) string {
	return fmt.Sprintf("%.1fx, 1/%.1f", theirs.seconds/ours.seconds, theirs.megabytes/ours.megabytes)
}

func (b *bench) unreduced() {
	for _, t := range twins {
		spin := b.spin(t.spin, unreducedSafety, t.table)
		b.row("%s: %d states, %d transitions", t.name, spin.States, spin.Transitions)
		b.row("  SPIN, safety|%v|speed and memory against it", spin)
		ours := func(what, flags string) timing {
			r := b.recount(t.check + " " + flags)
			b.row("  recount, %s|%v|%s", what, r, against(r, spin))
			return r
		}
		one := ours("safety, 1 worker", "--reduce none --workers 1 --property "+t.safety)
		two := ours("safety, 2 workers", "--reduce none --workers 2 --property "+t.safety)
		all := ours("all properties, 2 workers", "--reduce none --workers 2")
		ours("and the messages", "--reduce none --workers 2 --measure messages")
		ours("default check", "")
		b.row("  2 workers against 1||%.2fx", one.seconds/two.seconds)
		parallel := b.spin(t.spin+" -DPARALLEL", unreducedSafety+" -DBFS_PAR -DMEMLIM=8000", t.table+" -u2")
		b.row("  SPIN, 2 cores|%v|recount on 2: %.1fx (SPIN stored %d states)", parallel, parallel.seconds/two.seconds, parallel.States)
		same := []timing{one, two, all}
		if t.rumur > 0 {
			rumur := b.rumur(t.rumur)
			b.row("  Rumur, all cores|%v|recount on 2: %s", rumur, against(two, rumur))
			same = append(same, rumur)
		}
		for _, r := range same {
			if r.States != spin.States || r.Transitions != spin.Transitions {
				b.fail(fmt.Errorf("%s: %d states and %d transitions differ from SPIN's", t.name, r.States, r.Transitions))
			}
		}
		b.endTable()
	}
}

func (b *bench) reduced() {
	b.row("default check|states|recount|")
	ours := func(t twin, peer string, theirs timing) {
		r := b.recount(t.check)
		if peer != "" {
			peer = fmt.Sprintf("%s against %s (%d states, %v)", against(r, theirs), peer, theirs.States, theirs)
		}
		b.row("%s|%d|%v|%s", t.name, r.States, r, peer)
	}
	ours(changRoberts(14), "SPIN with its reduction", b.spin(changRoberts(14).spin+" -DPOR", "-DSAFETY", "-w22"))
	ours(ring7, "", timing{})
	ours(clique4, "", timing{})
	ours(extinction("clique 5", "complete:5", ""), "SPIN on Chang-Roberts 11", b.spin(changRoberts(11).spin, unreducedSafety, "-w24"))
	ours(twin{name: "GHS with election, clique 7", check: "check ghs -t complete:7"}, "", timing{})
	b.endTable()
}

func (b *bench) sweep() {
	for _, args := range []string{"chang-roberts -t ring:5 --ids all --initiators subsets", "ghs -t connected:4 --weights all", "tarry -t connected:8"} {
		t := b.recount("sweep " + args)
		b.row("sweep %s|%d instances|%v|%.0f a second", args, t.Instances, t, float64(t.Instances)/t.seconds)
	}
	b.endTable()
}
