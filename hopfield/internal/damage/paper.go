// Package damage generates what time and scanners do to a page: stains, shadows,
// show-through and grain on grey pages, and dirt on 1-bit ones.
package damage

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield/internal/texture"
)

// Paper is a sheet before it is written on. Its values are the light that it
// gives back, from 0 to 1.
type Paper struct {
	texture.Field
	texture.Sampler
	// Ink is the darkness of the page's writing. Damage is drawn in proportion,
	// so that the writing can still be told from it.
	Ink float32
}

// NewPaper returns clean paper of about that brightness. Roughness scales its grain and mottling.
func NewPaper(sampler texture.Sampler, width, height int, brightness, ink float32, roughness float64) Paper {
	p := Paper{texture.NewRect(width, height), sampler, ink}
	roughness *= 0.35 + float64(ink)
	mottle := p.Clouds(p.Rand, p.LogBetween(5, 60), 3, p.Between(0.5, 1))
	p.AddGrain(p.Rand, roughness*p.LogBetween(0.005, 0.1), p.LogBetween(150, 500))
	p.AddStreaks(p.Rand, roughness*p.LogBetween(0.003, 0.04), p.LogBetween(1.3, 4), p.LogBetween(1.3, 4))
	depth := float32(roughness) * p.LogAmount(0.003, 0.05)
	p.Map(func(i int, v float32) float32 { return brightness * (1 + v + depth*mottle.Values[i]) })
	return p
}

// Darken takes away that share of the light at each index.
func (p Paper) Darken(share func(i int) float32) {
	for i := range p.Values {
		if s := share(i); s < 0.92 {
			p.Values[i] *= 1 - s
		} else {
			p.Values[i] *= 0.08
		}
	}
}

// Age does each kind of damage with its usual chance, times wear.
func (p Paper) Age(wear float64) {
	for _, kind := range []struct {
		chance float64
		do     func()
	}{
		{0.45, p.stain}, {0.25, p.stain}, {0.12, p.grime}, {0.35, p.foxing}, {0.25, p.folds}, {0.06, p.ring},
		{0.06, p.tape}, {0.08, p.wrinkles}, {0.15, p.fibres},
	} {
		if p.Chance(kind.chance * wear) {
			kind.do()
		}
	}
}

// slope returns a function that gives each index's distance from a random line across the page.
func (p Paper) slope(angle float64) func(i int) float32 {
	sin, cos := math.Sincos(angle)
	x0, y0 := p.IntN(p.Width), p.IntN(p.Height)
	distances := p.Blank().Fill(func(x, y int) float32 { return float32(float64(x-x0)*cos + float64(y-y0)*sin) })
	return func(i int) float32 { return distances.Values[i] }
}

// squareAngle returns a direction that is nearly along an edge of the page.
func (p Paper) squareAngle() float64 { return float64(p.IntN(4))*math.Pi/2 + 0.04*p.NormFloat64() }

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// ramp rises smoothly from 0 to 1 as v goes from −1 to 1.
func ramp(v float32) float32 {
	t := texture.Unit(v/2 + 0.5)
	return t * t * (3 - 2*t)
}

// bump is 1 at zero, and falls smoothly to 0 at ±1.
func bump(v float32) float32 { return ramp(1 - 2*abs(v)) }

// Shadow darkens one side of the page, softly or with a sharp edge.
func (p Paper) Shadow() {
	across, outline := p.slope(p.Between(0, 2*math.Pi)), p.Clouds(p.Rand, 250, 1, 0)
	depth, softness, bend := p.Amount(0.2, 0.72), p.LogAmount(3, 200), p.Amount(0, 50)
	p.Darken(func(i int) float32 { return depth * ramp((across(i)+bend*outline.Values[i])/softness) })
}

// stain soaks patches of the page. Some dry with a dark rim, and some are mottled.
func (p Paper) stain() {
	shape := p.Clouds(p.Rand, p.LogBetween(45, 300), 5, p.Between(0.35, 0.7))
	mottle := p.Clouds(p.Rand, p.LogBetween(3, 20), 2, 0.7)
	level, softness, depth := p.Amount(0.3, 2), p.LogAmount(0.05, 1.2), p.Amount(0.08, 0.7)*(0.25+0.75*p.Ink)
	roughness, rim := p.LogAmount(0.02, 0.25), float32(0)
	if p.Chance(0.3) {
		rim, depth = p.Amount(0.3, 0.9), 0.7*depth
	}
	p.Darken(func(i int) float32 {
		inside := shape.Values[i] - level
		return depth * (ramp(inside/softness) + rim*bump(6*inside)) * (1 + roughness*mottle.Values[i])
	})
}

// grime is dirt rubbed into the grain of the paper over a wide area.
func (p Paper) grime() {
	area, grain := p.Clouds(p.Rand, p.LogBetween(80, 400), 3, 0.5), p.Clouds(p.Rand, p.LogBetween(2, 9), 3,
		p.Between(0.5, 1))
	depth, roughness := p.Amount(0.15, 0.68), p.Amount(0.05, 0.27)*p.Ink
	p.Darken(func(i int) float32 { return ramp(area.Values[i]/1.3) * (depth + roughness*grain.Values[i]) })
}

// foxing scatters brown spots, which gather in places.
func (p Paper) foxing() {
	spots := p.Clouds(p.Rand, p.LogBetween(3, 25), 3, 0.55).AddGrain(p.Rand, p.Between(0, 0.7), 150)
	level, steepness, depth := p.Amount(2, 3.7), p.LogAmount(0.6, 4), p.Amount(0.15, 0.8)*p.Ink
	p.Darken(func(i int) float32 { return depth * texture.Unit((spots.Values[i]-level)*steepness) })
}

// folds crease the page: a broken dark line, a light one beside it, and shade on one side.
func (p Paper) folds() {
	wander, strength := p.Clouds(p.Rand, 60, 3, 0.5), p.Clouds(p.Rand, 25, 3, 0.8)
	for range 1 + p.IntN(3) {
		angle := p.squareAngle()
		if p.Chance(0.3) {
			angle = p.Between(0, 2*math.Pi)
		}
		across, width, depth := p.slope(angle), p.LogAmount(1.8, 14), p.Amount(0.06, 0.42)*p.Ink
		shine, shade, reach, bend := p.Amount(0, 0.7), p.Amount(0, 0.9), p.LogAmount(15, 120), p.Amount(0.3, 2.5)
		p.Darken(func(i int) float32 {
			d := across(i) + bend*wander.Values[i]
			if abs(d) > reach+3*width {
				return 0
			}
			line := (bump(d/width) - shine*bump(d/width+1.2)) * (1 + 0.4*strength.Values[i])
			return depth * (line + shade*ramp(d/width)*bump(d/reach))
		})
	}
}

// ring is the mark of a wet cup.
func (p Paper) ring() {
	x0, y0, radius := p.IntN(p.Width), p.IntN(p.Height), p.LogAmount(50, 250)
	swell, width := p.Clouds(p.Rand, 80, 3, 0.4), p.LogAmount(4, 22)
	depth, rim := p.Amount(0.15, 0.55)*p.Ink, p.Amount(0, 0.6)
	p.Darken(func(i int) float32 {
		x, y := i%p.Width-x0, i/p.Width-y0
		inside := width*(0.6+0.6*swell.Values[i]) - abs(float32(math.Sqrt(float64(x*x+y*y)))-radius)
		return depth * (ramp(inside/1.5) + rim*bump(inside/3-0.5))
	})
}

// tape is a strip that was stuck on, and has yellowed.
func (p Paper) tape() {
	angle := p.squareAngle()
	across, along := p.slope(angle), p.slope(angle+math.Pi/2)
	width, length, depth := p.LogAmount(12, 60), p.LogAmount(60, 500), p.Amount(0.08, 0.4)
	p.Darken(func(i int) float32 { return depth * ramp(min(width-abs(across(i)), length-abs(along(i)))/2) })
}

// wrinkles light a crumpled sheet from one side.
func (p Paper) wrinkles() {
	size, relief := p.LogBetween(25, 120), p.Blank()
	for octave := range 3 {
		scale := size / float64(int(1)<<octave)
		ridges := p.Blank().AddStreaks(p.Rand, 1, scale*p.LogBetween(0.5, 2), scale)
		relief.Map(func(i int, v float32) float32 { return v + abs(ridges.Values[i])*float32(scale) })
	}
	depth := p.Amount(0.015, 0.06) * p.Ink
	p.Darken(func(i int) float32 {
		x, y := i%p.Width, i/p.Width
		return depth * (relief.At(x+1, y+1) - relief.At(x-1, y-1)) / 3
	})
}

// fibres are the laid lines, cracks and pale flecks of rough paper.
func (p Paper) fibres() {
	long, short := p.LogBetween(4, 60), p.LogBetween(1.5, 5)
	if p.Chance(0.5) {
		long, short = short, long
	}
	lines, cracks := p.Blank().AddStreaks(p.Rand, 1, long, short), p.Clouds(p.Rand, p.LogBetween(6, 20), 2, 0.5)
	depth, crackDepth := p.LogAmount(0.01, 0.06)*p.Ink, p.Amount(-0.2, 0.2)*p.Ink
	p.Darken(func(i int) float32 { return depth*lines.Values[i] + crackDepth*bump(3*cracks.Values[i]) })
}

// ShowThrough lets the ink on the back of the leaf, mirrored already, be seen. Focus is
// the blur of the front. The stronger the back shows, the more the paper has spread it.
func (p Paper) ShowThrough(back texture.Field, focus float64) {
	share := p.Amount(0.08, 0.66)
	p.Ghost(back, share*p.Ink, math.Hypot(focus, p.LogBetween(0.55, 2.4)+1.5*max(float64(share)-0.35, 0)))
}

// Ghost is [Paper.ShowThrough] at a given darkness and blur.
func (p Paper) Ghost(back texture.Field, darkness float32, spread float64) {
	back = back.Blur(spread)
	var darkest float32 = 0.25
	for _, v := range back.Values {
		if v > darkest {
			darkest = v
		}
	}
	soak := p.Clouds(p.Rand, p.LogBetween(8, 80), 2, 0.6).AddGrain(p.Rand, p.Between(0.1, 0.9), p.LogBetween(2, 5))
	depth, uneven, most := darkness/darkest, p.LogAmount(0.015, 0.4), max(0.78*p.Ink, darkness)
	p.Darken(func(i int) float32 {
		if back.Values[i] == 0 {
			return 0
		}
		return min(depth*back.Values[i]*max(1+uneven*soak.Values[i], 0.2), most)
	})
}

// Edges shows what lies around the sheet on some sides: the dark bed of a scanner,
// the edges of other leaves, or a white lid. It returns 1 on the sheet and 0 around it.
func (p Paper) Edges() (sheet texture.Field) {
	tilt, ragged := 0.025*p.NormFloat64(), p.Clouds(p.Rand, 60, 4, 0.6)
	var margins [4]float64
	for i, all := 0, p.Chance(0.4); i < len(margins); i++ {
		if margins[i] = -200; all || p.Chance(0.35) {
			margins[i] = p.LogBetween(5, 0.25*float64(min(p.Width, p.Height))+5)
		}
	}
	tear, softness, toning, reach := p.LogAmount(0.03, 5), p.LogAmount(0.4, 6), p.Amount(0, 0.6), p.LogAmount(8, 90)
	around, leaves, period := p.LogAmount(0.03, 0.45), p.Amount(0, 1)*float32(p.IntN(2)), p.LogBetween(0.3, 1.2)
	if p.Chance(0.35) {
		around, leaves, toning = p.Amount(0.85, 1.05), 0, toning*float32(p.IntN(2))
	}
	return p.Blank().Fill(func(x, y int) float32 {
		i, u, v := y*p.Width+x, float64(x)+tilt*float64(y-p.Height/2), float64(y)-tilt*float64(x-p.Width/2)
		depth := float32(min(u-margins[0], v-margins[1], float64(p.Width)-u-margins[2], float64(p.Height)-v-margins[3]))
		depth += tear * ragged.Values[i]
		on, outside := ramp(depth/softness), around
		if on < 1 {
			outside *= 1 + leaves*bump(depth/40)*float32(1+math.Sin(float64(depth)*period))
		}
		p.Values[i] = on*p.Values[i]*(1-toning*bump(max(depth, 0)/reach)) + (1-on)*outside
		return ramp((depth - 8) / softness)
	})
}
