// Package hopfield restores black-and-white images with Hopfield networks that
// have one neuron for each pixel. Such a network stores whole images, its
// references, and brings a noisy or partial copy of one back to the original.
// To clean images that were never stored, see package local.
//
// A [Pattern] is an image of ±1 values. [New] stores patterns of one size in a
// [Network] by a [Rule], and [FromWeights] makes a network from a matrix.
// [Store] keeps named patterns of any sizes in a [Memory].
//
// # Recall
//
// With symmetric weights W, a zero diagonal and thresholds θ, recall repeats
//
//	s ← sgn(Ws − θ)
//
// on the schedule that an [Update] names, and descends the energy
//
//	E = −½ sᵀWs + θᵀs.
//
// A field of exactly zero gives +1, which is ink. Large networks never form W:
// their fields follow from the overlaps of the state with the references, which
// are XOR and population counts on packed bits. [Options] adds temperature,
// unknown and clamped pixels, and a record of each step. The [Result] says how
// recall ended, and whether the input looked like a copy of what came back.
//
// # Guarantees
//
// A result depends on the network, the input and the seed, and not on the
// number of cores or on the CPU's vector instructions. Networks copy what they
// are given, never change, and are safe for concurrent use. Nothing here reads
// or writes files; package model gives a Memory a stream format.
package hopfield
