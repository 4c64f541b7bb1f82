package output

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"io"
	"math"

	"github.com/hopdenoise/hopdenoise/imageio"
)

// This file writes the PNG files that are not 1-bit pages, and so not imageio's.

// writeWithChunks copies a PNG file, with chunks after its header. Each is given
// as its type and data.
func writeWithChunks(w io.Writer, file []byte, chunks ...[]byte) error {
	const headerEnd, typeLength = 8 + 25, 4 // the signature and IHDR
	out := bytes.Clone(file[:headerEnd])
	for _, chunk := range chunks {
		out = binary.BigEndian.AppendUint32(out, uint32(len(chunk)-typeLength))
		out = binary.BigEndian.AppendUint32(append(out, chunk...), crc32.ChecksumIEEE(chunk))
	}
	_, err := w.Write(append(out, file[headerEnd:]...))
	return err
}

func textChunk(comment string) []byte { return []byte("tEXtComment\x00" + comment) }

// NewGreyEncoder returns an encoder that writes the tones of one page as a PNG file.
func NewGreyEncoder(w io.Writer, comment string) Encoder { return greyEncoder{w, comment} }

type greyEncoder struct {
	w       io.Writer
	comment string
}

func (e greyEncoder) Write(page imageio.Page) error {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, page.Tones); err != nil {
		return err
	}
	chunks := [][]byte{textChunk(e.comment)}
	if dpi := page.Resolution; dpi.X > 0 {
		const inch, perMetre = 0.0254, 1
		density := binary.BigEndian.AppendUint32([]byte("pHYs"), uint32(math.Round(dpi.X/inch)))
		density = binary.BigEndian.AppendUint32(density, uint32(math.Round(dpi.Y/inch)))
		chunks = append(chunks, append(density, perMetre))
	}
	return writeWithChunks(e.w, file.Bytes(), chunks...)
}

func (greyEncoder) Close() error { return nil }
