// Salesman solves a travelling salesman problem on the continuous Hopfield
// network, in the manner of Hopfield and Tank (1985). It reports how 100 seeds
// fare, and draws the best tour as PNG, SVG or PDF:
//
//	go run ./examples/salesman out/tour.png
package main

import (
	"context"
	"fmt"
	"image/color"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func tenCities() []city {
	return []city{
		{.4, .4439}, {.2439, .1463}, {.1707, .2293}, {.2293, .761}, {.5171, .9414},
		{.8732, .6536}, {.6878, .5219}, {.8488, .3609}, {.6683, .2536}, {.6195, .2634},
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: salesman PICTURE")
	}
	const seeds = 100
	result, err := trySeeds(context.Background(), tenCities(), seeds)
	if err != nil {
		log.Fatal(err)
	}
	if result.valid == 0 {
		log.Fatal("no seed gave a valid tour")
	}
	fmt.Printf("%d seeds: %d valid tours, %d optimal\n", seeds, result.valid, result.optimal)
	fmt.Printf("length: best %.5f, mean %.5f, shortest possible %.5f\n",
		result.best.length(), result.totalLength/float64(result.valid), result.shortest)
	if err := drawTour(os.Args[1], result.best); err != nil {
		log.Fatal(err)
	}
}

type tally struct {
	valid, optimal        int
	shortest, totalLength float64
	best                  tour
}

func trySeeds(ctx context.Context, cities []city, seeds uint64) (tally, error) {
	result := tally{shortest: shortestLength(cities)}
	for seed := range seeds {
		found, err := solve(ctx, cities, seed)
		if err != nil {
			return tally{}, err
		}
		if found == nil {
			continue
		}
		result.valid++
		result.totalLength += found.length()
		if found.length() < result.shortest+1e-9 {
			result.optimal++
		}
		if result.best == nil || found.length() < result.best.length() {
			result.best = found
		}
	}
	return result, nil
}

func drawTour(path string, t tour) error {
	points := make(plotter.XYs, len(t)+1)
	for i := range points {
		points[i] = plotter.XY{X: t[i%len(t)].x, Y: t[i%len(t)].y}
	}
	road, stops, err := plotter.NewLinePoints(points)
	if err != nil {
		return err
	}
	road.Color, road.Width = color.RGBA{G: 114, B: 178, A: 255}, 2
	stops.Shape, stops.Radius = draw.CircleGlyph{}, 4
	chart := plot.New()
	chart.Title.Text = fmt.Sprintf("A tour of length %.5f", t.length())
	chart.X.Min, chart.X.Max, chart.Y.Min, chart.Y.Max = 0, 1, 0, 1
	chart.Add(road, stops)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return chart.Save(12*vg.Centimeter, 12*vg.Centimeter, path)
}
