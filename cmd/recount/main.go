// Command recount checks the algorithms of the catalogue. Run it with --help.
package main

import (
	"github.com/recount/recount/algorithms"
	"github.com/recount/recount/cli"
)

func main() { cli.Main(algorithms.All()...) }
