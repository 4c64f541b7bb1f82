// Package local is a Hopfield network that cleans pages it has never seen.
//
// A whole-image network remembers images. This one remembers what strokes look
// like: it has a graded neuron x for each pixel, wired to hidden neurons h by
// small symmetric filters W that every position shares. The noisy image y acts
// as a fixed external field. An update is
//
//	h = satlin(W⋆x + b)
//	x = satlins(g·Wᵀ⋆h + s·x + e·y + a)
//
// and, with g > 0 and |s| < 1, it never raises the energy
//
//	E = g·Σ(h²/2 − h·(W⋆x + b)) + Σ((1−s)·x²/2 − x·(e·y + a))
//
// before rounding to integers. The restored image is the sign of x. At [Fast]
// the updates start from y, and at other efforts from a guess, which a pass of the
// same form makes with filters of its own.
//
// The network removes flips: single pixels that changed colour independently. All
// its weights depend on their rate and direction, which [Measure] reads off the
// page, region by region. Pixels outside those regions never change.
//
// [Builtin] returns a network that is ready to use, and [Train] adapts it to a
// kind of page. A [Network] never changes, and may be used from many goroutines.
// Recall gives the same pixels on every CPU and for any number of workers.
package local
