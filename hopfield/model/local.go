package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"image"
	"math/bits"
	"slices"

	"github.com/hopdenoise/hopdenoise/hopfield"
	"github.com/hopdenoise/hopdenoise/hopfield/layered"
	"github.com/hopdenoise/hopdenoise/hopfield/local"
)

// Local is the networks for pages as a Model. They store what strokes look like, and no image. A page moves
// one way through them: tones to bits, then flips where any are measured, then dirt. A nil network is the built-in one.
type Local struct {
	Network *local.Network   // for flips
	Layered *layered.Network // for tones and dirt
}

// Builtin returns the model that needs no training.
func Builtin() Local { return Local{local.Builtin(), layered.Builtin()} }

// Kind returns KindLocal.
func (Local) Kind() Kind { return KindLocal }

func (m Local) flips() *local.Network { return cmp.Or(m.Network, local.Builtin()) }

func (m Local) String() string { return m.Layered.String() + "; " + m.flips().String() }

// Describe implements [Model].
func (m Local) Describe() Description {
	d := Description{Effort: m.flips().Effort(), Digest: digest(m, m.Layered)}
	if !m.flips().Trained() && m.Layered.Trained(layered.FastStrokes) {
		d.Effort = local.Fast
	}
	d.EffortMatters = m.flips().Trained() || m.Layered.Trained(layered.Strokes) ||
		m.Layered.Trained(layered.FastStrokes)
	return d
}

func digest(m Model, network *layered.Network) []byte {
	payload, _ := m.payload() // a model that cannot be written cannot run either
	sum := sha256.Sum256(binary.LittleEndian.AppendUint32(payload, network.Checksum()))
	return sum[:]
}

// Check implements [Model].
func (Local) Check(o Options) error {
	switch {
	case o.Temperature != 0:
		return refuse("Temperature", notForLocal)
	case o.Beta != 0:
		return refuse("Beta", notForLocal)
	case o.Mask != nil:
		return refuse("Mask",
			"fills a region from a stored image, and the local network stores none; use a whole-image model")
	case o.Update != hopfield.Sync && o.Update != hopfield.Async:
		return refuse("Update", "is %v, but the local network updates sync or async", o.Update)
	}
	return o.check()
}

// Binarize implements [Model].
func (m Local) Binarize(ctx context.Context, tones *image.Gray, o Options) (Result, error) {
	return binarize(ctx, m.Layered, tones, o)
}

// Clean implements [Model]. The stroke network has weighed each mark in its tones, so what it
// kept is despeckled only at [layered.Strong], and searched for flips only if they are heavy.
func (m Local) Clean(ctx context.Context, tones *image.Gray, o Options) (Result, error) {
	first, err := m.Binarize(ctx, tones, o)
	if err != nil {
		return Result{}, err
	}
	flips := first.Binarized.Cut || o.Noise != nil || hasHeavyFlips(first.Pattern)
	if !first.Binarized.Cut && o.Despeckle != layered.Strong {
		o.Despeckle = layered.Off
	}
	result, err := m.restore(ctx, first.Pattern, o, flips)
	return result.after(first), err
}

// heavyFlips is the rate from which the local network takes specks away with the flips. On
// a page that has so many all over, the dirt network has nothing to add.
const heavyFlips = 0.01

func hasHeavyFlips(page *hopfield.Pattern) bool {
	// Most flips have no ink beside or above them, and few pixels of writing are so. Counting
	// those spares most pages the measuring.
	lone, words := 0, page.Words()
	for i := page.Stride(); i < len(words); i++ {
		lone += bits.OnesCount64(words[i] &^ (words[i]<<1 | words[i]>>1 | words[i-page.Stride()]))
	}
	if float64(lone) < heavyFlips/8*float64(page.Len()) {
		return false
	}
	regions, _ := local.Measure(page) // fails only for nil
	return slices.ContainsFunc(regions, func(r local.Region) bool {
		return r.Noise.InkAdded >= heavyFlips && 2*r.Bounds.Dx()*r.Bounds.Dy() > page.Len()
	})
}

// Restore implements [Model], for a page of any size.
func (m Local) Restore(ctx context.Context, noisy *hopfield.Pattern, o Options) (Result, error) {
	return m.restore(ctx, noisy, o, true)
}

func (m Local) restore(ctx context.Context, noisy *hopfield.Pattern, o Options, flips bool) (Result, error) {
	if noisy == nil {
		return Result{}, errNoPage
	}
	if err := m.Check(o); err != nil {
		return Result{}, err
	}
	noise := o.Noise
	if !flips {
		noise = &local.Noise{}
	}
	r, err := m.flips().Recall(ctx, noisy, local.Options{
		Effort: o.Effort, Update: o.Update, Noise: noise, Seed: o.Seed, MaxSteps: o.MaxSteps, Workers: o.Workers,
		RecordEnergy: o.RecordEnergy, Observe: o.Observe,
	})
	if err != nil {
		return Result{}, err
	}
	c := &Cleaning{Noise: r.Noise, Share: r.Share, Flips: noisy.Distance(r.Pattern), Spared: r.Spared}
	result := Result{Pattern: r.Pattern, Steps: r.Steps, Energy: r.Energy, Cleaning: c}
	toldClean := o.Noise != nil && *o.Noise == local.Noise{}
	flipped := r.Share > 0.9 && min(r.Noise.InkAdded, r.Noise.InkLost) >= heavyFlips
	if o.Despeckle != layered.Off && !toldClean && !flipped {
		d, err := m.Layered.Despeckle(ctx, result.Pattern, o.layered())
		if err != nil {
			return Result{}, err
		}
		result.Pattern, result.Doubts, c.DirtMarks, c.DirtPixels = d.Pattern, d.Doubts, d.Marks, d.Pixels
	}
	if o.ClearBorders {
		cleared := layered.ClearBorders(result.Pattern)
		result.Pattern, c.BorderPixels = cleared, cleared.Distance(result.Pattern)
	}
	return result, nil
}

// payload is the length of the local network, that network if it was trained, and the layered one.
func (m Local) payload() ([]byte, error) {
	var flips []byte
	var err error
	if m.flips().Trained() {
		flips, err = m.Network.MarshalBinary()
	}
	rest, restErr := m.Layered.MarshalBinary()
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(flips)))
	return slices.Concat(length, flips, rest), cmp.Or(err, restErr)
}

func readLocal(version uint32, payload []byte) (Model, error) {
	m, flips, rest := Builtin(), payload, []byte(nil) // version 1 has only the local network
	if version > 1 {
		if len(payload) < 4 || int64(len(payload)-4) < int64(binary.LittleEndian.Uint32(payload)) {
			return nil, damaged("its networks are cut short")
		}
		length := binary.LittleEndian.Uint32(payload)
		flips, rest = payload[4:][:length], payload[4:][length:]
	}
	err := m.Layered.UnmarshalBinary(rest)
	if len(flips) > 0 || version == 1 {
		err = cmp.Or(err, m.Network.UnmarshalBinary(flips))
	}
	if err != nil {
		return nil, damaged("%v", err)
	}
	return m, nil
}
