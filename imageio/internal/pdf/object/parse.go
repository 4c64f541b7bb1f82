package object

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxDepth limits how deeply arrays and dictionaries nest.
const maxDepth = 200

// A Parser reads objects and keywords from a file or from a page's content.
type Parser struct {
	data   []byte
	at     int
	hitEnd bool // it looked past the last byte, so more data could change the result
}

// NewParser returns a Parser at the start of data.
func NewParser(data []byte) *Parser { return &Parser{data: data} }

func space(c byte) bool {
	return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' || c == 0
}

// regular reports whether c can be part of a name, a number or a keyword.
func regular(c byte) bool { return !space(c) && strings.IndexByte("()<>[]{}/%", c) < 0 }

// more reports whether a byte is left.
func (p *Parser) more() bool {
	if p.at >= len(p.data) {
		p.hitEnd = true
	}
	return p.at < len(p.data)
}

// accept steps over c if it comes next.
func (p *Parser) accept(c byte) bool {
	found := p.more() && p.data[p.at] == c
	if found {
		p.at++
	}
	return found
}

// skipSpace steps over white space and comments.
func (p *Parser) skipSpace() {
	for comment := false; p.more(); p.at++ {
		c := p.data[p.at]
		if comment = c == '%' || comment && c != '\n' && c != '\r'; !comment && !space(c) {
			return
		}
	}
}

// word returns the regular characters that come next.
func (p *Parser) word() []byte {
	start := p.at
	for p.more() && regular(p.data[p.at]) {
		p.at++
	}
	return p.data[start:p.at]
}

// keyword steps over the given word if it comes next, after any white space.
func (p *Parser) keyword(word string) bool {
	p.skipSpace()
	for i := range len(word) {
		if !p.accept(word[i]) {
			p.at -= i
			return false
		}
	}
	return true
}

// unsigned reads a whole number without a sign, and stops after its last digit.
func (p *Parser) unsigned() (n int64, ok bool) {
	p.skipSpace()
	for ; p.more() && p.data[p.at]-'0' <= 9 && n < 1<<56; p.at++ {
		n, ok = 10*n+int64(p.data[p.at]-'0'), true
	}
	return n, ok
}

// Next returns the next object or [Keyword], or io.EOF.
func (p *Parser) Next() (Object, error) {
	if p.skipSpace(); !p.more() {
		return nil, io.EOF
	}
	return p.next(0)
}

func (p *Parser) next(depth int) (Object, error) {
	switch p.skipSpace(); {
	case !p.more():
		return nil, io.ErrUnexpectedEOF
	case depth > maxDepth:
		return nil, errors.New("its objects nest too deeply")
	case p.accept('/'):
		return name(p.word()), nil
	case p.accept('('):
		return p.literalString()
	case p.accept('['):
		return p.list("]", depth)
	case p.keyword("<<"):
		return p.dict(">>", depth)
	case p.accept('<'):
		digits, _, closed := bytes.Cut(p.data[p.at:], []byte(">"))
		if p.at += len(digits); !p.accept('>') || !closed {
			return nil, io.ErrUnexpectedEOF
		}
		return String(decodeHex(digits)), nil
	}
	switch word := p.word(); {
	case len(word) == 0:
		return nil, fmt.Errorf("a stray %q", p.data[p.at])
	case strings.IndexByte("+-.0123456789", word[0]) >= 0:
		return p.number(word), nil
	case string(word) == "null":
		return nil, nil
	case string(word) == "true" || string(word) == "false":
		return word[0] == 't', nil
	default:
		return Keyword(word), nil
	}
}

// number returns the number that word spells, or the reference that it starts.
// A malformed number becomes a Keyword.
func (p *Parser) number(word []byte) Object {
	n, err := strconv.ParseInt(string(word), 10, 64)
	if err != nil {
		if number, err := strconv.ParseFloat(string(word), 64); err == nil && word[len(word)-1] <= '9' {
			return number
		}
		return Keyword(word)
	}
	start := p.at
	if generation, ok := p.unsigned(); ok && p.keyword("R") && len(p.word()) == 0 {
		return Ref{int(n), int(generation)}
	}
	p.at = start
	return n
}

func (p *Parser) list(closer string, depth int) (Array, error) {
	list := Array{}
	for !p.keyword(closer) {
		element, err := p.next(depth + 1)
		if err != nil {
			return nil, err
		}
		list = append(list, element)
	}
	return list, nil
}

func (p *Parser) dict(closer string, depth int) (Dict, error) {
	list, err := p.list(closer, depth)
	if err != nil {
		return nil, err
	}
	dict := make(Dict, len(list)/2)
	for i := 0; i+1 < len(list); i += 2 {
		key, ok := list[i].(Name)
		if !ok {
			return nil, errors.New("a dictionary's key is not a name")
		}
		dict[key] = list[i+1]
	}
	return dict, nil
}

func name(word []byte) Name {
	if bytes.IndexByte(word, '#') < 0 {
		return Name(word)
	}
	var plain []byte
	for i := 0; i < len(word); i++ {
		c := word[i]
		if c == '#' && i+2 < len(word) {
			if code, err := strconv.ParseUint(string(word[i+1:i+3]), 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain = append(plain, c)
	}
	return Name(plain)
}

// decodeHex ignores what is not a digit, and pads an odd last digit with zero.
func decodeHex(digits []byte) []byte {
	var data []byte
	high := true
	for _, c := range digits {
		value := strings.IndexByte("0123456789abcdef", c|0x20)
		switch {
		case value < 0 || c < '0':
			continue
		case high:
			data = append(data, byte(value<<4))
		default:
			data[len(data)-1] |= byte(value)
		}
		high = !high
	}
	return data
}

// literalString keeps unescaped line ends as they are, because some programs
// write encrypted bytes that way.
func (p *Parser) literalString() (Object, error) {
	var text []byte
	for open := 1; p.more(); {
		c := p.data[p.at]
		p.at++
		switch c {
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				return String(text), nil
			}
		case '\\':
			text = p.appendEscaped(text)
			continue
		}
		text = append(text, c)
	}
	return nil, io.ErrUnexpectedEOF
}

// appendEscaped appends what the characters after a backslash stand for.
func (p *Parser) appendEscaped(text []byte) []byte {
	var code byte
	start := p.at
	for ; p.at < start+3 && p.more() && p.data[p.at]-'0' <= 7; p.at++ {
		code = code<<3 | (p.data[p.at] - '0')
	}
	if p.at > start {
		return append(text, code)
	}
	if carriageReturn := p.accept('\r'); p.accept('\n') || carriageReturn || !p.more() {
		return text
	}
	code = p.data[p.at]
	p.at++
	if i := strings.IndexByte("nrtbf", code); i >= 0 {
		code = "\n\r\t\b\f"[i]
	}
	return append(text, code)
}

// InlineImage steps over an image in a page's content, whose BI operator was
// the last thing read, and returns its dictionary. The data has no stated
// length, so it ends at the first EI operator that text follows.
func (p *Parser) InlineImage() (Dict, error) {
	dict, err := p.dict("ID", 0)
	for err == nil {
		i := bytes.Index(p.data[p.at:], []byte("EI"))
		if i < 0 {
			return nil, io.ErrUnexpectedEOF
		}
		p.at += i + 2
		after := p.data[p.at:min(p.at+10, len(p.data))]
		binary := bytes.ContainsFunc(after, func(c rune) bool {
			return c > '~' || c < ' ' && (c == 0 || !space(byte(c)))
		})
		if !binary && (len(after) == 0 || space(after[0])) {
			break
		}
	}
	return dict, err
}
