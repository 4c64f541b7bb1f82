// Package isa finds the CPU features that the vector kernels use. Each architecture declares its own.
package isa

import "math/bits"

// A Level is a set of CPU features. Each kernel asks for the features that it uses, and no others.
type Level uint

// Generic is the empty set, under which every kernel is plain Go.
const Generic Level = 0

// Active is the level in use. Only [Each] changes it.
var Active = detect()

// Has reports whether l includes a feature.
func (l Level) Has(feature Level) bool { return l&feature == feature }

// String names the last feature of l, in the order of their declaration.
func (l Level) String() string {
	if l == Generic {
		return "generic"
	}
	return names[bits.Len(uint(l))-1]
}

// Each calls f with Generic active, and again after adding each feature of this machine in turn, which
// reaches every kernel that it can run. It is for tests and benchmarks, which must not run in parallel with it.
func Each(f func(Level)) {
	all := Active
	defer func() { Active = all }()
	Active = Generic
	f(Active)
	for feature := Level(1); feature <= all; feature <<= 1 {
		if all.Has(feature) {
			Active |= feature
			f(Active)
		}
	}
}
