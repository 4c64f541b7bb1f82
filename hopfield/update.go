package hopfield

// Update is the order in which a network updates its neurons.
type Update int

// The update schedules.
const (
	// Sync updates every neuron at once.
	Sync Update = iota
	// Async updates neurons in turn, in a seeded random order.
	Async
)
