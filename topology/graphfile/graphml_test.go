package graphfile

import "testing"

var graphMLSamples = []sample{
	{"keys", `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
	<key id="g" for="graph" attr.name="label"/><key id="n" for="node" attr.name="label"/>
	<key id="w" for="edge" attr.name="Weight"><default>9</default></key>
	<graph edgedefault="undirected"><data key="g">net</data>
	<edge source="x" target="y"><data key="w"> 2.0 </data></edge><edge source="y" target="z"/>
	<node id="x"><data key="n">A &amp; B</data></node><node id="y"/><node id="z"/>
	</graph></graphml>`, "0-1=2,1-2=9 | A & B,y,z"},
	{"directions", `<graphml><graph edgedefault="directed"><node id="2"/><node id="1"/><node id="3"/>
	<edge source="2" target="1"/><edge source="2" target="3" directed="false"/></graph></graphml>`, "1>0,1-2 | 1,2,3"},
	{"yEd", `<graphml xmlns:y="y"><graph><node id="n0"><data key="d"><y:ShapeNode><y:NodeLabel>hub<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node></graph></graphml>`, "path:1 | hub"},
	{"two graphs", `<graphml><graph><node id="a"/></graph><graph><node id="b"/></graph></graphml>`, "path:1 | a\npath:1 | b"},
	{"Latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/></graph></graphml>", "path:1 | é"},
	{"declared UTF-16", "\ufeff<?xml version='1.0' encoding='UTF-16'?><graphml><graph><node id='é'/></graph></graphml>", "path:1 | é"},

	{"unknown encoding", "<?xml version='1.0' encoding='x'?><graphml/>", "1: the XML cannot be read"},
	{"other XML", "<gexf/>", `1: the root element is "gexf"`},
	{"no graph", "<graphml/>", "1: the file has no graph"},
	{"cut short", "<graphml>\n<graph>", "2: the XML is malformed"},
	{"entity", "<!DOCTYPE graphml [<!ENTITY e 'x'>]>\n<graphml>&e;</graphml>", "2: the XML is malformed"},
	{"no id", "<graphml><graph>\n<node/></graph></graphml>", "2: the node has no id"},
	{"no target", "<graphml><graph>\n<edge source='a'/></graph></graphml>", "2: the edge lacks an end"},
	{"unknown node", "<graphml><graph><node id='a'/>\n<edge source='a' target='b'/></graph></graphml>", `2: the edge from "a" to "b" names an unknown node`},
	{"nested graph", "<graphml><graph><node id='a'>\n<graph/></node></graph></graphml>", "2: this graph is inside a node"},
	{"hyperedge", "<graphml><graph>\n<hyperedge/></graph></graphml>", "2: a network has no hyperedges"},
	{"bad default", "<graphml><graph edgedefault='both'/></graphml>", `1: edgedefault is "both"`},
	{"bad direction", "<graphml><graph><edge source='a' target='b' directed='no'/></graph></graphml>", `1: directed is "no"`},
}

func TestGraphML(t *testing.T) { check(t, "net.graphml", graphMLSamples) }

func FuzzGraphML(f *testing.F) { fuzz(f, "net.graphml", graphMLSamples) }
