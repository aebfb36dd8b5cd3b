package recount

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/internal/words"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// An Algorithm is a system with a name, variants and parameters, as the command
// lists and describes it. Only Name and Build are required.
type Algorithm struct {
	Name    string
	Summary string // one line
	Source  string
	Assumes string
	Cost    string // the bounds that its source claims

	// Needs says which networks it can run on.
	Needs topology.Shape
	// Example is the spec of the network that the command checks if it is given
	// none. The default is that of Needs.
	Example string
	// Weighted says that it reads the weights of edges.
	Weighted bool
	// Rooted says that it has exactly one initiator: by default, position 0.
	Rooted bool

	// Variants are the versions besides the working one.
	Variants []Version
	Params   []Parameter

	// Build returns the algorithm for a network that suits it. A [Sweep] calls it,
	// and runs what it returns, from many goroutines at once.
	Build func(topology.Graph, Settings) (Spec, error)
}

// Working is the name of the variant that is checked by default.
const Working = "working"

// A Version describes a variant of an [Algorithm].
type Version struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
}

// A Spec is an [Algorithm] built for one network.
type Spec struct {
	System model.System
	// Claims are checked by default. Nil means [props.Election] if System has a Status.
	Claims []props.Property
	// OnRequest are checked only when they are named.
	OnRequest []props.Property
}

// Bind makes an Algorithm a [model.System]: its working version, with default parameters.
func (a Algorithm) Bind(g topology.Graph) (model.Machine, error) {
	in, err := config{}.instantiate(a, g)
	return in.machine, err
}

// DefaultNetwork returns a small network that suits the algorithm.
func (a Algorithm) DefaultNetwork() topology.Graph { return topology.Parse(a.example()) }

func (a Algorithm) example() string { return cmp.Or(a.Example, a.Needs.Example, "complete:3") }

// Properties returns what the algorithm claims on a network, and what it offers
// on request.
func (a Algorithm) Properties(g topology.Graph, options ...Option) (claims, onRequest []props.Property, err error) {
	in, err := configure(options).instantiate(a, g)
	return in.claims, in.onRequest, err
}

func asAlgorithm(system model.System) Algorithm {
	switch a := system.(type) {
	case Algorithm:
		return a
	case *Algorithm:
		return *a
	}
	return Algorithm{Weighted: true, Build: func(topology.Graph, Settings) (Spec, error) { return Spec{System: system}, nil }}
}

func (a Algorithm) title() string { return cmp.Or(a.Name, "the system") }

// An instance is an algorithm ready to be checked.
type instance struct {
	counterexamples.Instance
	machine           model.Machine
	claims, onRequest []props.Property
}

func (c config) instantiate(a Algorithm, g topology.Graph) (in instance, err error) {
	if err := cmp.Or(c.err, g.Err(), a.admits(c.variant, c.set)); err != nil {
		return in, err
	}
	if g, err = a.fit(g); err != nil {
		return in, err
	}
	spec, err := a.build(g, Settings{cmp.Or(c.variant, Working), c.set})
	if err != nil {
		return in, err
	}
	if in.machine, err = spec.System.Bind(g); err != nil {
		return in, err
	}
	if in.machine.Traits().Lockstep && len(g.Initiators()) > 0 && !a.Rooted {
		return in, fmt.Errorf("%s runs in lock-step, where all nodes start together: leave out the initiators", a.title())
	}
	if spec.Claims == nil && in.machine.Traits().Elects {
		spec.Claims = props.Election()
	}
	in.claims, in.onRequest = slices.Concat(spec.Claims, c.plan.Properties), spec.OnRequest
	in.Instance = counterexamples.Instance{Algorithm: a.Name, Set: c.set, Description: g.Describe()}
	if c.variant != Working {
		in.Variant = c.variant
	}
	return in, nil
}

func (a Algorithm) build(g topology.Graph, s Settings) (spec Spec, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = model.Recovered("Build of "+a.title(), p)
		}
	}()
	if a.Build != nil {
		spec, err = a.Build(g, s)
	}
	if err == nil && spec.System == nil {
		err = fmt.Errorf("%s has no rules: it needs a Build that returns a System", a.title())
	}
	return spec, err
}

// admits checks a variant and parameters.
func (a Algorithm) admits(variant string, set map[string]string) error {
	if variant != "" && variant != Working && !slices.ContainsFunc(a.Variants, func(v Version) bool { return v.Name == variant }) {
		all := append([]Version{{Name: Working}}, a.Variants...)
		return fmt.Errorf("%s has no variant %q: use %s", a.title(), variant, words.Or(all, func(v Version) string { return v.Name }))
	}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		i := slices.IndexFunc(a.Params, func(p Parameter) bool { return p.Info().Name == name })
		switch {
		case len(a.Params) == 0:
			return fmt.Errorf("%s has no parameters: leave out %q", a.title(), name)
		case i < 0:
			return fmt.Errorf("%s has no parameter %q: use %s", a.title(), name, words.Or(a.Params, func(p Parameter) string { return p.Info().Name }))
		case !a.Params[i].accepts(set[name]):
			return fmt.Errorf("%s cannot be %q: use %s", name, set[name], a.Params[i].Info().Values)
		}
	}
	return nil
}

// fit checks a network, and gives it a root if it needs one.
func (a Algorithm) fit(g topology.Graph) (topology.Graph, error) {
	if a.Needs.Admits != nil && !a.Needs.Admits(g) {
		return g, fmt.Errorf("%s needs %s: try -t %s", a.title(), a.Needs.Name, a.example())
	}
	if a.Rooted && len(g.Initiators()) == 0 {
		return g.WithInitiators(g.ID(0)), nil
	}
	if a.Rooted && len(g.Initiators()) > 1 {
		return g, fmt.Errorf("%s has exactly one initiator: try --initiators %d", a.title(), g.ID(0))
	}
	return g, nil
}

// choose returns the properties with these names, or the claims if there are none.
func (in instance) choose(only []string) (chosen []props.Property, err error) {
	if len(only) == 0 {
		return in.claims, nil
	}
	all := slices.Concat(in.claims, in.onRequest)
	for _, name := range only {
		if !slices.ContainsFunc(all, func(p props.Property) bool { return p.Name() == name }) {
			return nil, fmt.Errorf("there is no property %q: use %s", name, words.Or(all, props.Property.Name))
		}
	}
	return slices.DeleteFunc(all, func(p props.Property) bool { return !slices.Contains(only, p.Name()) }), nil
}
