// Package object reads and writes the objects that a PDF file is made of
// (ISO 32000, clause 7). It knows nothing of pages.
//
// A [File] reads an object only when asked, and a [Writer] copies objects byte
// for byte under their own numbers. So a rewritten file keeps what hopdenoise
// does not understand, keeps its encryption, and is never held in memory.
package object

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// An Object is nil, a bool, an int64, a float64, or one of the types below.
type Object any

// The kinds of object that Go has no type for.
type (
	// A Name is without its slash, and has its escapes resolved.
	Name string
	// A String is a sequence of bytes in no particular encoding.
	String string
	// An Array is a list of objects.
	Array []Object
	// A Dict is a dictionary. A missing key and a null value mean the same.
	Dict map[Name]Object
	// A Ref points to an indirect object.
	Ref struct{ Number, Generation int }
	// A Keyword is any other bare word, such as an operator in a page's content.
	Keyword string
)

// A Stream is a dictionary with data, which stays in the file until it is read.
type Stream struct {
	Dict           Dict
	Ref            Ref
	offset, length int64
}

// Len returns the length of the stream's data as it is stored.
func (s *Stream) Len() int64 { return s.length }

// Append appends o to dst in PDF syntax, with the keys of a dictionary sorted.
// It panics on a Stream, which cannot lie inside another object.
func Append(dst []byte, o Object) []byte {
	switch o := o.(type) {
	case nil:
		return append(dst, "null"...)
	case bool, int, int64, Keyword:
		return fmt.Append(dst, o)
	case float64:
		return strconv.AppendFloat(dst, o, 'f', -1, 64)
	case Ref:
		return fmt.Appendf(dst, "%d %d R", o.Number, o.Generation)
	case String:
		return fmt.Appendf(dst, "<%x>", string(o))
	case Name:
		dst = append(dst, '/')
		for _, c := range []byte(o) {
			if c == '#' || c < '!' || c > '~' || !regular(c) {
				dst = fmt.Appendf(dst, "#%02x", c)
			} else {
				dst = append(dst, c)
			}
		}
		return dst
	case Array:
		dst = append(dst, '[')
		for i, element := range o {
			if i > 0 {
				dst = append(dst, ' ')
			}
			dst = Append(dst, element)
		}
		return append(dst, ']')
	case Dict:
		dst = append(dst, "<<"...)
		for _, key := range o.Keys() {
			dst = Append(append(Append(dst, key), ' '), o[key])
		}
		return append(dst, ">>"...)
	}
	panic(fmt.Sprintf("object: cannot write a %T", o))
}

// Keys returns the dictionary's keys in order.
func (d Dict) Keys() []Name { return slices.Sorted(maps.Keys(d)) }

// Without returns a copy of d that lacks the given keys.
func (d Dict) Without(keys ...Name) Dict {
	rest := make(Dict, len(d))
	maps.Copy(rest, d)
	for _, key := range keys {
		delete(rest, key)
	}
	return rest
}

// Number returns the value of a direct integer or real.
func Number(o Object) (float64, bool) {
	if whole, ok := o.(int64); ok {
		return float64(whole), true
	}
	number, ok := o.(float64)
	return number, ok
}

// mapLeaves returns a copy of o with change applied, in a fixed order, to
// everything in it that is not an array or a dictionary.
func mapLeaves(o Object, change func(Object) Object) Object {
	switch o := o.(type) {
	case Array:
		mapped := make(Array, len(o))
		for i, element := range o {
			mapped[i] = mapLeaves(element, change)
		}
		return mapped
	case Dict:
		mapped := make(Dict, len(o))
		for _, key := range o.Keys() {
			mapped[key] = mapLeaves(o[key], change)
		}
		return mapped
	}
	return change(o)
}
