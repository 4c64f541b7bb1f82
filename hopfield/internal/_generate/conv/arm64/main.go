// Command arm64 generates the NEON assembly of package conv.
package main

import "github.com/hopdenoise/hopdenoise/hopfield/internal/_generate/neon"

type file struct{ neon.File }

func main() {
	var f file
	f.fire()
	f.accumulate()
	f.correlate()
	f.clamp()
	f.gate()
	f.unpack()
	f.pack()
	f.split()
	f.merge()
	f.extremes("highest", "VUMAX")
	f.extremes("lowest", "VUMIN")
	f.Save("../conv")
}
