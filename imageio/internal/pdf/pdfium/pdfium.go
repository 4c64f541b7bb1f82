// Package pdfium decodes images and draws pages with PDFium, which runs as
// WebAssembly and has no access to files. It is loaded by the first call.
package pdfium

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

var load = sync.OnceValues(func() (pdfium.Pool, error) {
	// Compiling takes seconds, so the machine code is kept in the user's cache
	// folder. Where that cannot be used, each run compiles it.
	if folder, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(folder, "hopdenoise")); err == nil {
			if pool, err := compile(cache); err == nil {
				return pool, nil
			}
		}
	}
	return compile(nil)
})

func compile(cache wazero.CompilationCache) (pdfium.Pool, error) {
	defer debug.FreeOSMemory() // the compiler's, before pages add to it
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(allocate)),
		MaxTotal: -1, // no limit: the caller's memory budget decides
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(cache).WithDebugInfoEnabled(false).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
		FSConfig: wazero.NewFSConfig(), // the default would mount the whole disk
		Stdout:   io.Discard,
		Stderr:   io.Discard,
	})
}

// A reader takes pixels from a page.
type reader func(pdfium.Pdfium, requests.Page) (raster.Pixels, error)

// run gives read the first page of file, in an instance of PDFium of its own,
// whose memory is freed as a whole.
func run(file []byte, work int64, read reader) (_ raster.Pixels, err error) {
	pool, err := load()
	if err != nil {
		return raster.Pixels{}, fmt.Errorf("cannot load PDFium: %w", err)
	}
	instance, err := start(pool, emptyHeap+work+2*int64(len(file)))
	if err != nil {
		return raster.Pixels{}, fmt.Errorf("cannot start PDFium: %w", err)
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return raster.Pixels{}, err
	}
	return read(instance, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document}})
}

// Render draws the one page of file on white, with its annotations and form
// fields, at the given size in pixels. Work is as for [Memory].
func Render(file []byte, size image.Point, work int64) (raster.Pixels, error) {
	return run(file, work, func(p pdfium.Pdfium, page requests.Page) (raster.Pixels, error) {
		drawn, err := p.RenderPageInPixels(&requests.RenderPageInPixels{
			Page: page, Width: size.X, Height: size.Y, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true,
		})
		if err != nil {
			return raster.Pixels{}, err
		}
		// The page keeps its exact shape, so rounding may leave paper at one edge.
		img, white := drawn.Result.RenderedImage.(*image.RGBA), bytes.Repeat([]byte{255}, 4*size.X)
		row := make([]byte, len(white))
		canvas := raster.NewCanvas(size, raster.Layout{Model: raster.RGB, Alpha: raster.Straight, Samples: 4})
		for y := range size.Y {
			if copy(row, white); y < img.Rect.Dy() {
				copy(row, img.Pix[y*img.Stride:][:4*img.Rect.Dx()])
			}
			canvas.SetRow(0, y, row)
		}
		return canvas.Pixels(), nil
	})
}

// Image decodes the image that the one page of file draws first, and that is of
// the given size. Work is as for [Memory].
func Image(file []byte, size image.Point, work int64) (raster.Pixels, error) {
	return run(file, work, func(p pdfium.Pdfium, page requests.Page) (raster.Pixels, error) {
		first, err := p.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page})
		if err != nil {
			return raster.Pixels{}, err
		}
		decoded, err := p.FPDFImageObj_GetBitmap(&requests.FPDFImageObj_GetBitmap{ImageObject: first.PageObject})
		if err != nil {
			return raster.Pixels{}, errors.New("its image cannot be decoded")
		}
		return readBitmap(p, decoded.Bitmap, size)
	})
}

// readBitmap copies a bitmap, which must be of the given size, out of PDFium.
func readBitmap(p pdfium.Pdfium, bitmap references.FPDF_BITMAP, size image.Point) (raster.Pixels, error) {
	width, widthErr := p.FPDFBitmap_GetWidth(&requests.FPDFBitmap_GetWidth{Bitmap: bitmap})
	height, heightErr := p.FPDFBitmap_GetHeight(&requests.FPDFBitmap_GetHeight{Bitmap: bitmap})
	format, formatErr := p.FPDFBitmap_GetFormat(&requests.FPDFBitmap_GetFormat{Bitmap: bitmap})
	pixels, pixelsErr := p.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: bitmap})
	if err := errors.Join(widthErr, heightErr, formatErr, pixelsErr); err != nil {
		return raster.Pixels{}, err
	}
	layout, known := map[enums.FPDF_BITMAP_FORMAT]raster.Layout{
		enums.FPDF_BITMAP_FORMAT_GRAY: {Model: raster.Grey, Samples: 1},
		enums.FPDF_BITMAP_FORMAT_BGR:  {Model: raster.BGR, Samples: 3},
		enums.FPDF_BITMAP_FORMAT_BGRX: {Model: raster.BGR, Samples: 4},
		enums.FPDF_BITMAP_FORMAT_BGRA: {Model: raster.BGR, Samples: 4, Alpha: raster.Straight},
	}[format.Format]
	if got := image.Pt(width.Width, height.Height); !known || got != size {
		return raster.Pixels{}, fmt.Errorf("its image is said to be %v but its pixels are %v", size, got)
	}
	canvas, stride := raster.NewCanvas(size, layout), len(pixels.Buffer)/size.Y
	for y := range size.Y {
		canvas.SetRow(0, y, pixels.Buffer[y*stride:][:size.X*layout.Samples])
	}
	return canvas.Pixels(), nil
}
