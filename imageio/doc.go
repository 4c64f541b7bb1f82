// Package imageio turns image files into patterns of ink and paper, and back.
//
// It reads PNG, JPEG, TIFF, BMP, GIF, WebP, Netpbm and PDF, by content and not
// by name, and writes 1-bit PNG, TIFF, PBM and PDF. A page is laid over white
// (or over black, if white would hide all of it), resized if asked, binarized
// and turned upright, and keeps its resolution and descriptive text. An image of
// only two values passes through exactly, and a 1-bit one goes straight to
// packed words. [Reader.Scan] stops short of binarizing, and gives a page's
// tones.
//
// [ReadFile], [Decode] and [Encode] handle the usual case. A [Reader] and a
// [Writer] take a long document one page at a time. [FromImage] starts from an
// [image.Image]. A [Rewriter] replaces the scans in a PDF, and keeps the rest.
//
// Errors name their cause and what to do about it, but not the file, which the
// caller knows. No file makes a call panic.
package imageio
