package graphfile

import "testing"

var gmlSamples = []sample{
	{"labels", `Creator "x" graph [ node [ id 0 label "a ] &amp; (b" ] node [ id 1 ] edge [ source 0 target 1 id "e0" ] ]`, "0-1 | a ] & (b,1"},
	{"shared labels", `graph [ node [ id 5 label "x" ] node [ id 2 label "x" ] edge [ source 5 target 2 ] ]`, "0-1 | x (2),x (5)"},
	{"numbers as labels", `graph [ node [ id 0 label "2" ] node [ id 1 label "1" ] directed 1 edge [ source 0 target 1 ] ]`, "1>0 | 1,2"},
	{"edges first", "# c\ngraph[edge[source 01 target 2 weight 2.0E1]node[id 1 graphics[id 9 p[x -1.5]]]node[id 2]directed 1]", "0>1=20 | 1,2"},
	{"values", "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 4 ] ]", "0-1=4 | 1,2 | took each edge's value as its weight"},
	{"parallel edges", "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ]\nedge [ source 2 target 1 ] ]", "0-1 | 1,2 | merged 1 repeated or parallel edge (line 2)"},

	{"disconnected", "graph [ node [ id 1 label \"Oslo\" ]\nnode [ id 2 label \"Rome\" ] ]", `2: the network is disconnected: it has 2 parts, and nothing joins "Oslo" and "Rome"`},
	{"id twice", "graph [ node [ id 1 ]\nnode [ id 1 ] ]", `2: node "1" is already declared on line 1`},
	{"no id", "graph [\nnode [ ] ]", "2: the node has no id"},
	{"no target", "graph [\nedge [ source 1 ] ]", "2: the edge lacks an end"},
	{"two targets", "graph [ edge [ target 1\ntarget 2 ] ]", "2: target is given twice"},
	{"unknown node", "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", `2: the edge from "1" to "2" names an unknown node: declare "2"`},
	{"open node", "graph [ node [ id 1\nnode [ id 2 ] ]", "2: this node is inside another"},
	{"cut short", "graph [\nnode [ id 1 ]", "2: found the end of the file: expected ] to close the [ on line 1"},
	{"no value", "graph [ node [ id ] ]", `1: found "]": expected a number or a quoted string`},
	{"extra bracket", "graph [ node [ id 1 ] ]\n]", `2: found "]": expected a GML key`},
	{"bad direction", "graph [ directed yes ]", `1: directed is "yes": use 0 or 1`},
	{"GraphML", "<graphml/>", "1: this looks like GraphML, not GML"},
}

func TestGML(t *testing.T) { check(t, "net.gml", gmlSamples) }

func FuzzGML(f *testing.F) { fuzz(f, "net.gml", gmlSamples) }
