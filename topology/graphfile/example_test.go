package graphfile_test

import (
	"fmt"
	"log"

	"github.com/recount/recount/topology/graphfile"
)

func ExampleRead() {
	networks, err := graphfile.Read("testdata/cities.csv")
	if err != nil {
		log.Fatal(err)
	}
	network := networks[0]
	fmt.Println(network.Graph, network.Names)
	for _, note := range network.Notes {
		fmt.Println(note)
	}
	// Output:
	// edges:0-1=1,0-2=2,1-2=3 [Oslo Bergen Trondheim]
	// took the column "km" as the weights
	// merged 1 repeated or parallel edge (line 5)
	// replaced the weights by their ranks, 1 to 3, as they are not all integers
}
