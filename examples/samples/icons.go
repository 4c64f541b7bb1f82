package main

import (
	"math"

	"github.com/hopdenoise/hopdenoise/hopfield"
)

const iconSide = 64

func drawIcons() map[string]*hopfield.Pattern {
	icons := map[string]*hopfield.Pattern{}
	for name, draw := range map[string]func(canvas){
		"anchor": anchor, "boat": boat, "camera": camera, "clock": clock,
		"cup": cup, "fish": fish, "gear": gear, "house": house,
		"key": key, "leaf": leaf, "music": music, "umbrella": umbrella,
	} {
		c := newCanvas(iconSide, iconSide)
		draw(c)
		icons[name] = c.pattern()
	}
	return icons
}

// around calls draw count times, turned evenly about the icon's centre.
func (c canvas) around(count int, draw func()) {
	for i := range count {
		c.Push()
		c.RotateAbout(2*math.Pi*float64(i)/float64(count), iconSide/2, iconSide/2)
		draw()
		c.Pop()
	}
}

func anchor(c canvas) {
	c.ring(4, 32, 11, 6)
	c.line(6, 32, 19, 32, 56)
	c.line(4, 21, 25, 43, 25)
	c.DrawEllipticalArc(32, 37, 22, 20, 0.2, math.Pi-0.2)
	c.stroke(5)
	c.polygon(8, 32, 19, 42, 4, 47)
	c.polygon(56, 32, 45, 42, 60, 47)
}

func boat(c canvas) {
	c.MoveTo(33, 3)
	c.QuadraticTo(53, 18, 56, 42)
	c.LineTo(33, 42)
	c.Fill()
	c.polygon(29, 11, 29, 42, 8, 42)
	c.MoveTo(4, 46)
	c.QuadraticTo(8, 56, 16, 59)
	c.LineTo(48, 59)
	c.QuadraticTo(56, 56, 60, 46)
	c.Fill()
}

func camera(c canvas) {
	c.box(4, 17, 56, 38, 6)
	c.polygon(19, 18, 24, 9, 40, 9, 45, 18)
	c.erase(func() {
		c.ring(4, 32, 36, 12)
		c.disc(52, 25, 3)
	})
}

func clock(c canvas) {
	c.ring(5, 32, 32, 26.5)
	c.around(12, func() { c.line(2, 32, 12, 32, 14) })
	c.line(4, 32, 19, 32, 32, 41, 38)
}

func cup(c canvas) {
	c.box(9, 24, 36, 28, 12)
	c.polygon(9, 24, 45, 24, 45, 38, 9, 38)
	c.ring(4, 48, 36, 8)
	c.line(4, 7, 57, 51, 57)
	for _, x := range []float64{17, 27, 37} {
		c.MoveTo(x, 5)
		c.CubicTo(x-7, 11, x+7, 12, x, 19)
		c.stroke(3)
	}
}

func fish(c canvas) {
	c.MoveTo(2, 32)
	c.CubicTo(14, 12, 38, 14, 50, 32)
	c.CubicTo(38, 50, 14, 52, 2, 32)
	c.Fill()
	c.polygon(45, 32, 62, 17, 57, 32, 62, 47)
	c.polygon(22, 20, 36, 9, 39, 24)
	c.polygon(25, 44, 36, 54, 37, 41)
	c.erase(func() {
		c.disc(14, 29, 2.6)
		c.DrawArc(10, 32, 14, -0.65, 0.65)
		c.stroke(2)
	})
}

func gear(c canvas) {
	c.disc(32, 32, 21)
	c.around(8, func() { c.polygon(25, 14, 28, 3, 36, 3, 39, 14) })
	c.erase(func() { c.disc(32, 32, 10) })
}

func house(c canvas) {
	c.line(5, 5, 32, 32, 7, 59, 32)
	c.polygon(44, 8, 51, 8, 51, 24, 44, 18)
	c.polygon(11, 35, 32, 15.5, 53, 35, 53, 59, 11, 59)
	c.erase(func() {
		c.box(26, 41, 12, 24, 6)
		c.disc(32, 30, 4)
	})
}

func key(c canvas) {
	c.disc(19, 19, 15)
	c.line(7, 24, 24, 55, 55)
	c.line(6, 51, 51, 44, 58)
	c.line(6, 42, 42, 36, 48)
	c.erase(func() { c.disc(16, 16, 5.5) })
}

func leaf(c canvas) {
	c.MoveTo(14, 50)
	c.CubicTo(-2, 20, 28, 6, 59, 5)
	c.CubicTo(58, 36, 44, 66, 14, 50)
	c.Fill()
	c.line(4, 15, 49, 5, 59)
	c.erase(func() {
		c.line(2.5, 19, 45, 48, 16)
		c.line(2, 23, 26, 25, 39, 38, 41)
		c.line(2, 34, 19, 35, 29, 45, 30)
	})
}

func music(c canvas) {
	c.polygon(21, 12, 57, 4, 57, 16, 21, 24)
	c.line(4, 23, 20, 23, 51)
	c.line(4, 55, 12, 55, 44)
	c.DrawEllipse(15, 52, 10, 8)
	c.DrawEllipse(47, 45, 10, 8)
	c.Fill()
}

func umbrella(c canvas) {
	c.DrawEllipticalArc(32, 35, 29, 27, math.Pi, 2*math.Pi)
	c.Fill()
	c.erase(func() {
		for _, x := range []float64{12, 32, 52} {
			c.disc(x, 41, 11.5)
		}
	})
	c.line(4, 32, 5, 32, 52)
	c.DrawArc(25, 52, 7, 0, math.Pi)
	c.stroke(4)
}
