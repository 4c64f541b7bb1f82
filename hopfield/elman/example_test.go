package elman_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/hopdenoise/hopdenoise/hopfield/elman"
)

// delayedXOR returns random ±1 bits. The target at each step says whether the
// two bits before it differ, which the step's own input cannot tell.
func delayedXOR(steps int, random *rand.Rand) elman.Sequence {
	bits, targets := make([]float64, steps), make([]float64, steps)
	for t := range steps {
		bits[t] = float64(2*random.IntN(2) - 1)
		if t >= 2 {
			targets[t] = -bits[t-1] * bits[t-2]
		}
	}
	return elman.Sequence{Inputs: mat.NewVecDense(steps, bits), Targets: mat.NewVecDense(steps, targets)}
}

// The network learns a task that needs memory, and is tested on 2,000 new
// steps. Without its context layer it can only guess.
func Example() {
	random := rand.New(rand.NewPCG(1, 2))
	training := []elman.Sequence{delayedXOR(100, random), delayedXOR(100, random)}
	test := delayedXOR(2002, random)

	for _, noContext := range []bool{false, true} {
		network, err := elman.New(elman.Shape{Inputs: 1, Hidden: 8, Outputs: 1, NoContext: noContext}, 1)
		if err != nil {
			log.Fatal(err)
		}
		if _, err := network.Train(context.Background(), training, elman.TrainOptions{}); err != nil {
			log.Fatal(err)
		}
		outputs, err := network.Predict(test.Inputs)
		if err != nil {
			log.Fatal(err)
		}
		right := 0.0
		for t := 2; t < 2002; t++ {
			if outputs.At(t, 0)*test.Targets.At(t, 0) > 0 {
				right++
			}
		}
		fmt.Printf("context %v: %.0f%% right\n", !noContext, right/20)
	}
	// Output:
	// context true: 100% right
	// context false: 51% right
}
