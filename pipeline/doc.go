// Package pipeline does the jobs of the hopdenoise command on files and
// folders, each in one call: [Denoise], [Train], [Noise], [Run], [Score],
// [Sheet], [Inspect] and [Merge].
//
// # Paths
//
// An input is a folder, which is read recursively and by content, or one image.
// An output folder mirrors its input folder. A .png, .tif, .tiff or .pbm file
// keeps its name; any other gets .png in place of its extension, or after it
// where two inputs would share a name. If the input is one image and the output
// has an image's extension, it is that file. [Stream] is standard input or output.
//
// # Guarantees
//
// A job first plans what it will write. If that would replace an input, or any
// file without [Options.Overwrite] or [Options.Resume], it does nothing. Each
// file is written aside and given its name only when it is whole. Images carry a
// stamp, and a job deletes no file without one.
//
// A file that cannot be read, restored or written fails alone: it is listed in
// the result, the rest go on, and the job returns no error. An error means that
// the job could not start, could not write its report or sheets, or was
// cancelled. In the last two cases the result tells what was done. [CodeOf]
// gives an error's kind, and [Message] words it.
//
// Images depend on the inputs, the options and the seed, and not on the number
// of cores or shards. No goroutine outlives the call that started it, except one
// that is blocked on a pipe when the job is cancelled.
package pipeline
