//go:build (amd64 || arm64) && !purego

package conv

import "encoding/binary"

// appendHead starts a plane's program with its biases, and with the gains of the neurons that order lists.
func (l *Layer) appendHead(biases []int32, gains []int16, order ...int) {
	for _, bias := range biases {
		l.program = binary.LittleEndian.AppendUint32(l.program, uint32(bias))
	}
	for _, neuron := range order {
		l.program = binary.LittleEndian.AppendUint16(l.program, uint16(gains[neuron]))
	}
}

// appendTaps adds sixteen weights, four for each neuron of a plane, for each tap from first to before end.
func (l *Layer) appendTaps(weights [][]int8, first, end int) {
	for t := first; t < end; t++ {
		for _, neuron := range weights {
			w := neuron[4*t:][:4]
			l.program = append(l.program, byte(w[0]), byte(w[1]), byte(w[2]), byte(w[3]))
		}
	}
}
