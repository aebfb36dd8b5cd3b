package graphfile

import "testing"

var dotSamples = []sample{
	{"chain", "graph { a -- b--c }", "0-1,1-2 | a,b,c"},
	{"one node", "graph { a }", "path:1 | a"},
	{"declarations first", "STRICT DiGraph \"a net\" { size=\"3,3\"; node [shape=box] c; b; a -> b -> c -> a };", "0>2,1>0,2>1 | c,b,a"},
	{"numbers", "graph { 10--9; 9 -- -1 }", "0-1,1-2 | -1,9,10"},
	{"comments", "# 1 \"x\"\n/* a -- z */ graph { a -- b // }\n} // end", "0-1 | a,b"},
	{"strings", "graph { \"a\" -- \"x\\\"\" + \"y\\\nz\"; a -- <<b>h</b>>; a -- \"node\"; a -- \"\\\\\" }", `0-1,0-2,0-3,0-4 | a,x"yz,<b>h</b>,node,\\`},
	{"ports", "graph { a:p:n -- b:s }", "0-1 | a,b"},
	{"subgraphs", "graph { a -- {b c b} -- subgraph s { d {e} } }", "0-1,0-2,1-3,1-4,2-3,2-4 | a,b,c,d,e"},
	{"commas", "graph { a -- b, c }", "0-1,0-2 | a,b,c"},
	{"opposite arcs", "digraph { a -> b\nb -> a; b -> c }", "0-1,1>2 | a,b,c | joined opposite arcs into 1 two-way edge (line 2)"},
	{"dir", "digraph { a -> b [dir=both]; b -> c [dir=back] }", "0-1,2>1 | a,b,c | took the direction of 2 edges from the dir attribute (the first on line 1)"},
	{"scoped defaults", `graph { edge [weight=2] a -- b subgraph s { edge [weight=3] b -- c } c -- d subgraph s { d -- e } e -- f [x=y,][weight="4"] }`, "0-1=2,1-2=3,2-3=2,3-4=3,4-5=4 | a,b,c,d,e,f"},
	{"default weight", "graph { a -- b [weight=5]\nb -- c }", "0-1=5,1-2=1 | a,b,c | gave the default weight 1 to 1 edge (line 2)"},
	{"labels as weights", `graph { a -- b [label=" 7"] }`, "0-1=7 | a,b | took each edge's label as its weight"},
	{"other labels", "graph { a -- b [label=7] b -- c [label=\"caf\xe9\"] }", "0-1,1-2 | a,b,c"},
	{"two graphs", "graph { a -- b } digraph { c -> d }", "0-1 | a,b\n0>1 | c,d"},

	{"no nodes", "graph {}", "1: the graph has no nodes"},
	{"lone node", "graph {\na -- b\nc }", `3: the network is disconnected: it has 2 parts, and nothing joins "a" and "c"`},
	{"no graph", "a -- b", `1: found "a": expected graph or digraph`},
	{"arc in a graph", "graph {\na -> b }", "2: a graph has no -> edges"},
	{"edge in a digraph", "digraph {\na -- b }", "2: a digraph has no -- edges"},
	{"unclosed", "graph {\na -- b\n", "2: found the end of the file: expected } to close the { on line 1"},
	{"no far end", "graph {\na -- ; }", `2: found ";": expected a node's name`},
	{"hyphen", "graph { r-1 -- r-2 }", `1: "r-1" is not one word in DOT`},
	{"address", "graph { 10.0.0.1 -- b }", `1: "10.0.0.1" is not one word in DOT`},
	{"keyword", "graph { node -- b }", `1: found "--": expected [ after node`},
	{"open string", "graph {\n\"a -- b\n}", "2: the string that starts here never ends"},
	{"open comment", "graph {\n/* a\n}", "2: comment not terminated"},
	{"bad weight", "graph {\na -- b [weight=x] }", `2: the weight "x" is not a number`},
	{"arcs of two weights", "digraph { a -> b [weight=1]\nb -> a [weight=2] }", `2: the edge from "b" to "a" has the weight "2", but "1" on line 1`},
	{"reopened end", "graph { subgraph s {a} b -- subgraph s {} }", "1: the edge ends at a subgraph that was also opened earlier"},
	{"GML", "graph [ node [ id 1 ] ]", "1: this looks like GML, not DOT"},
}

func TestDOT(t *testing.T) { check(t, "net.dot", dotSamples) }

func FuzzDOT(f *testing.F) { fuzz(f, "net.dot", dotSamples) }
