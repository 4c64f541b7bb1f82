package hopfield

import "github.com/hopdenoise/hopdenoise/hopfield/internal/enum"

// Rule is the way a network turns its references into fields. Below, the P
// references of N pixels are the rows of X, s is the state, and m = Xs.
type Rule int

// The learning rules.
const (
	// Dense is the modern Hopfield network (Ramsauer et al., 2020): the field
	// is Xᵀsoftmax(βm) and the energy −log Σ exp(βm) / β, with β = 1 + ln P.
	// Every reference is a fixed point, however many there are and however alike.
	Dense Rule = iota
	// Hebb is the classical rule (Hopfield, 1982): W = XᵀX/N with a zero
	// diagonal. It holds about 0.138 N random patterns, but hardly any real
	// images, which share their background.
	Hebb
	// PseudoInverse projects onto the span of the references (Kanter and
	// Sompolinsky, 1987): W = Xᵀ(XXᵀ)⁺X with a zero diagonal. It takes
	// correlated and dependent references, up to [MaxPseudoInverse] of them.
	PseudoInverse
	// Storkey corrects each Hebb term by the fields of the references before it
	// (Storkey, 1997). It needs the matrix, so at most [MaxMatrix] neurons.
	Storkey
	// Custom is the rule of a network made by [FromWeights].
	Custom
)

var ruleNames = []string{"dense", "hebb", "pinv", "storkey", "custom"}

func (r Rule) String() string { return enum.Name(r, ruleNames) }

// MarshalText returns the rule's name.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText sets r to the rule that text names.
func (r *Rule) UnmarshalText(text []byte) error {
	return enum.Parse(r, "rule", ruleNames[:Custom], text)
}
