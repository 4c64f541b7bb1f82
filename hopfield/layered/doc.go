// Package layered is a Hopfield network that turns stained grey pages into black
// and white, and takes dirt off 1-bit ones.
//
// Its graded neurons lie in layers at falling resolution: a hierarchical associative
// memory (Krotov, 2021). Layer 0 is the pixels x. Each layer is joined to the one
// below by one bank of shared filters W, used in both directions, and the page y is
// a fixed field. An update is
//
//	h_l = clamp((W_l ⋆ h_(l−1) + W_(l+1)ᵀ ⋆ h_(l+1) + f_l) / m_l + b_l)     f_1 = U ⋆ y, and 0 above
//	x   = satlins(W_1ᵀ ⋆ h_1 + e·y + a)
//
// which, with m > 0, is the exact minimum over that layer of the energy
//
//	E = Σ m_l·(h_l²/2 − b_l·h_l) − Σ h_l·(W_l ⋆ h_(l−1) + f_l) + Σ (x²/2 − x·(e·y + a))
//
// So no order of updates raises E, before rounding to integers. Recall starts from
// zero and makes one sweep up and down. The answer is the sign of x.
//
// A [Network] has a set of weights for each [Part]. [Network.Binarize] uses one on the whole page,
// much reduced, to tell paper from solid ink and pictures, another to find the strokes, and a third to
// tell pale print from show-through. [Network.Despeckle] uses a fourth to judge each mark by its surroundings.
//
// [Builtin] returns a network that is ready to use, and [Train] adapts it to a collection.
// A Network never changes, and may be used from many goroutines. Recall gives the same
// pixels on every CPU and for any number of workers.
package layered
