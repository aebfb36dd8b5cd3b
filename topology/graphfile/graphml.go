package graphfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

func charsetReader(label string, in io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") { // the declaration is legible, so this is decoded already
		return in, nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(in), nil
}

// A graphMLParser reads GraphML, one element at a time.
type graphMLParser struct {
	in       *xml.Decoder
	line     int // of the latest token's start
	depth    int
	meanings map[string]string // key's id -> its name, in lower case
	defaults map[string]string // name -> value, for edges
}

// An element is an opening tag.
type element struct {
	xml.StartElement
	line int
}

func (e element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func parseGraphML(text string, c *collection) error {
	p := graphMLParser{in: xml.NewDecoder(strings.NewReader(text)), meanings: map[string]string{}, defaults: map[string]string{}}
	p.in.CharsetReader = charsetReader
	_, err := p.content(func(root element) error {
		if root.Name.Local != "graphml" {
			return errorAt(root.line, "the root element is %s: export the network as GraphML, whose root is graphml", quote(root.Name.Local))
		}
		_, err := p.content(func(e element) error {
			switch e.Name.Local {
			case "key":
				return p.key(e)
			case "graph":
				return p.graph(e, c)
			}
			return p.skip(e)
		})
		return err
	})
	return err
}

// content reads to the end of the open element, and returns the text directly
// inside it. It calls child for each element there, which must read that one.
func (p *graphMLParser) content(child func(element) error) (string, error) {
	if p.depth++; p.depth > maxNesting {
		return "", errorAt(p.line, "elements are nested more than %d deep: flatten them", maxNesting)
	}
	defer func() { p.depth-- }()
	var text strings.Builder
	for {
		p.line, _ = p.in.InputPos()
		token, err := p.in.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return "", errorAt(syntax.Line, "the XML is malformed (%.100q): repair it, or export it again as UTF-8", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			return "", nil
		} else if err != nil {
			return "", errorAt(p.line, "the XML cannot be read (%.100q): save it as XML 1.0 in UTF-8", err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			if err := child(element{t, p.line}); err != nil {
				return "", err
			}
		case xml.CharData:
			text.Write(t)
		case xml.EndElement:
			return strings.TrimSpace(text.String()), nil
		}
	}
}

func (p *graphMLParser) skip(element) error {
	_, err := p.content(p.skip)
	return err
}

func (p *graphMLParser) key(key element) error {
	name := strings.ToLower(cmp.Or(key.attr("attr.name"), key.attr("id")))
	name = name[:min(len(name), maxName)]
	p.meanings[key.attr("id")] = name
	_, err := p.content(func(e element) error {
		value, err := p.content(p.skip)
		if domain := cmp.Or(key.attr("for"), "all"); e.Name.Local == "default" && (domain == "edge" || domain == "all") {
			p.defaults[name] = value
		}
		return err
	})
	return err
}

// data reads the inside of a node or an edge, and returns its values by name.
func (p *graphMLParser) data() (map[string]string, error) {
	values := map[string]string{}
	var drawing func(e element) error
	drawing = func(e element) error { // yEd keeps a label among the shapes
		text, err := p.content(drawing)
		if e.Name.Local == "NodeLabel" || e.Name.Local == "EdgeLabel" {
			values["label"] = cmp.Or(values["label"], text)
		}
		return err
	}
	_, err := p.content(func(e element) error {
		switch e.Name.Local {
		case "graph", "node", "edge":
			return errorAt(e.line, "this %s is inside a node or an edge: ungroup the nodes, so that the graph is flat", e.Name.Local)
		case "data":
			text, err := p.content(drawing)
			if text != "" {
				values[cmp.Or(p.meanings[e.attr("key")], e.attr("key"))] = text
			}
			return err
		}
		return p.skip(e)
	})
	return values, err
}

func (p *graphMLParser) graph(graph element, c *collection) error {
	d := newDraft(graph.line)
	d.spare = "label"
	edgeDefault := cmp.Or(graph.attr("edgedefault"), "undirected")
	if edgeDefault != "directed" && edgeDefault != "undirected" {
		return errorAt(graph.line, "edgedefault is %s: use directed or undirected", quote(edgeDefault))
	}
	_, err := p.content(func(e element) error {
		switch e.Name.Local {
		case "node":
			return p.node(e, d)
		case "edge":
			return p.edge(e, d, edgeDefault == "directed")
		case "hyperedge":
			return errorAt(e.line, "a network has no hyperedges: replace it by edges")
		}
		return p.skip(e)
	})
	if err != nil {
		return err
	}
	return c.add(d)
}

func (p *graphMLParser) node(e element, d *draft) error {
	values, err := p.data()
	if err != nil {
		return err
	} else if e.attr("id") == "" {
		return errorAt(e.line, `the node has no id: give it one, as in <node id="a"/>`)
	}
	return d.declare(node{e.attr("id"), cmp.Or(values["label"], values["name"]), e.line})
}

func (p *graphMLParser) edge(e element, d *draft, oneWay bool) error {
	values, err := p.data()
	if err != nil {
		return err
	} else if e.attr("source") == "" || e.attr("target") == "" {
		return errorAt(e.line, `the edge lacks an end: give both, as in <edge source="a" target="b"/>`)
	}
	switch directed := e.attr("directed"); directed {
	case "":
	case "true", "1":
		oneWay = true
	case "false", "0":
		oneWay = false
	default:
		return errorAt(e.line, "directed is %s: use true or false", quote(directed))
	}
	weight := cmp.Or(values["weight"], e.attr("weight"), p.defaults["weight"])
	return d.join(link{e.attr("source"), e.attr("target"), oneWay, weight, values["label"], e.line})
}
