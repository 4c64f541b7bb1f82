package object

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"slices"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/hopdenoise/hopdenoise/imageio/internal/raster"
)

// The errors of a locked file.
var (
	ErrLocked        = errors.New("the PDF is locked, and needs its password")
	ErrWrongPassword = errors.New("the password does not open this PDF")
)

// A method is a cipher, by its name in a crypt filter. The empty one is none.
type method Name

const (
	methodRC4    method = "V2"
	methodAES128 method = "AESV2"
	methodAES256 method = "AESV3"
)

// A lock is the standard security handler of ISO 32000-2, 7.6.4, whose
// algorithms the comments cite by number.
type lock struct {
	key              []byte
	strings, streams method
}

// The credentials are what the encryption dictionary holds to test a password with.
type credentials struct {
	revision, keyLength int
	owner, user         []byte
	ownerKey, userKey   []byte // from revision 5
	id                  []byte
	salt                []byte // before revision 5: the permissions, the ID and a mark for plain metadata
}

func (f *File) unlock(password string) (*lock, error) {
	dict := f.Dict(f.Trailer["Encrypt"])
	text := func(o Object) []byte { return []byte(As[String](f, o)) }
	version := f.Int(dict["V"], 0)
	k := credentials{
		revision: f.Int(dict["R"], 0), keyLength: 5,
		owner: text(dict["O"]), user: text(dict["U"]), ownerKey: text(dict["OE"]), userKey: text(dict["UE"]),
	}
	l := &lock{strings: methodRC4, streams: methodRC4}
	if version == 2 {
		k.keyLength = max(5, min(f.Int(dict["Length"], 40)/8, 16))
	} else if version >= 4 {
		named := func(key Name) method { return method(f.Name(f.Dict(f.Dict(dict["CF"])[f.Name(dict[key])])["CFM"])) }
		k.keyLength, l.strings, l.streams = 16, named("StrF"), named("StmF")
	}
	known := []method{"", "None", methodRC4, methodAES128}
	if k.revision >= 5 {
		known = []method{"", "None", methodAES256}
	}
	if f.Name(dict["Filter"]) != "Standard" || version == 3 || version > 5 || k.revision < 2 || k.revision > 6 ||
		!slices.Contains(known, l.strings) || !slices.Contains(known, l.streams) {
		return nil, fmt.Errorf("%w: a PDF that is locked with a certificate or another uncommon method; "+
			"save an unlocked copy from the program that opens it", raster.ErrUnsupported)
	}
	if shorter := min(len(k.owner), len(k.user)); shorter < 32 ||
		k.revision >= 5 && (shorter < 48 || min(len(k.ownerKey), len(k.userKey)) < 32) {
		return nil, errors.New("its encryption dictionary is incomplete")
	}
	if id := f.Array(f.Trailer["ID"]); len(id) > 0 {
		k.id = text(id[0])
	}
	k.salt = append(binary.LittleEndian.AppendUint32(nil, uint32(int64(f.Number(dict["P"], 0)))), k.id...)
	if k.revision >= 4 && f.Resolve(dict["EncryptMetadata"]) == false {
		k.salt = append(k.salt, 0xff, 0xff, 0xff, 0xff)
	}

	// The empty password comes last, so that one password serves a folder of
	// files that are locked, restricted and open.
	normal := norm.NFKC.String(password)
	legacy, _ := charmap.Windows1252.NewEncoder().String(normal)
	for _, spelling := range slices.Compact([]string{password, normal, legacy, ""}) {
		if l.key = k.open([]byte(spelling)); l.key != nil {
			return l, nil
		}
	}
	if password == "" {
		return nil, ErrLocked
	}
	return nil, ErrWrongPassword
}

// open returns the file's key if password is the user's or the owner's.
func (k *credentials) open(password []byte) []byte {
	if k.revision >= 5 {
		password = password[:min(len(password), 127)]
		if key := k.unwrap(password, k.user, k.userKey, nil); key != nil {
			return key
		}
		return k.unwrap(password, k.owner, k.ownerKey, k.user[:48])
	}
	padded := slices.Concat(password, []byte(padding))[:32]
	if key := k.openAsUser(padded); key != nil {
		return key
	}
	// Algorithm 7: the owner's password decrypts the user's.
	return k.openAsUser(k.crypt(k.stretch(padded, md5.Size), k.owner[:32]))
}

const padding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

// openAsUser is algorithms 2 and 6.
func (k *credentials) openAsUser(padded []byte) []byte {
	key := k.stretch(slices.Concat(padded, k.owner[:32], k.salt), k.keyLength)
	want := []byte(padding)
	if k.revision >= 3 {
		sum := md5.Sum(slices.Concat(want, k.id))
		want = sum[:]
	}
	if !bytes.HasPrefix(k.user, k.crypt(key, want)) {
		return nil
	}
	return key
}

// stretch hashes data to a key, feeding n bytes of each hash to the next.
func (k *credentials) stretch(data []byte, n int) []byte {
	sum := md5.Sum(data)
	for i := 0; i < 50 && k.revision >= 3; i++ {
		sum = md5.Sum(sum[:n])
	}
	return sum[:k.keyLength]
}

// crypt applies RC4 once, or from revision 3 with each of 20 variants of the
// key. Their order does not matter, so it decrypts as well.
func (k *credentials) crypt(key, data []byte) []byte {
	for i := byte(0); i == 0 || i < 20 && k.revision >= 3; i++ {
		variant := bytes.Clone(key)
		for j := range variant {
			variant[j] ^= i
		}
		data = applyRC4(variant, data)
	}
	return data
}

// unwrap is algorithm 2.A. check holds a hash and two salts.
func (k *credentials) unwrap(password, check, wrapped, user []byte) []byte {
	if !bytes.Equal(k.hash(password, check[32:40], user), check[:32]) {
		return nil
	}
	key := make([]byte, 32)
	block := newAES(k.hash(password, check[40:48], user))
	cipher.NewCBCDecrypter(block, make([]byte, 16)).CryptBlocks(key, wrapped[:32])
	return key
}

// hash is algorithm 2.B.
func (k *credentials) hash(password, salt, user []byte) []byte {
	first := sha256.Sum256(slices.Concat(password, salt, user))
	sum := first[:]
	for round, done := 1, k.revision == 5; !done; round++ {
		data := bytes.Repeat(slices.Concat(password, sum, user), 64)
		cipher.NewCBCEncrypter(newAES(sum[:16]), sum[16:32]).CryptBlocks(data, data)
		total := 0 // 256 is 1 modulo 3, so the bytes have the remainder of the number that they spell
		for _, b := range data[:16] {
			total += int(b)
		}
		next := [...]func() hash.Hash{sha256.New, sha512.New384, sha512.New}[total%3]()
		next.Write(data)
		sum, done = next.Sum(nil), round >= 64 && int(data[len(data)-1]) <= round-32
	}
	return sum[:32]
}

// objectKey is algorithm 1.
func (l *lock) objectKey(m method, ref Ref) []byte {
	if m == methodAES256 {
		return l.key
	}
	n, g := ref.Number, ref.Generation
	data := slices.Concat(l.key, []byte{byte(n), byte(n >> 8), byte(n >> 16), byte(g), byte(g >> 8)})
	if m == methodAES128 {
		data = append(data, "sAlT"...)
	}
	sum := md5.Sum(data)
	return sum[:min(len(l.key)+5, len(sum))]
}

// decrypt leaves data unchanged.
func (l *lock) decrypt(m method, ref Ref, data []byte) []byte {
	switch m {
	case methodRC4:
		return applyRC4(l.objectKey(m, ref), data)
	case methodAES128, methodAES256:
		if len(data) < 2*aes.BlockSize {
			return nil
		}
		text := make([]byte, len(data)&^(aes.BlockSize-1)-aes.BlockSize)
		cipher.NewCBCDecrypter(newAES(l.objectKey(m, ref)), data[:aes.BlockSize]).
			CryptBlocks(text, data[aes.BlockSize:][:len(text)])
		if pad := int(text[len(text)-1]); pad <= aes.BlockSize {
			text = text[:len(text)-pad]
		}
		return text
	}
	return data
}

// encrypt encrypts the data of a stream. The initialization vector is a keyed
// hash of the object's number and its data, so that the output can be repeated
// and still cannot be predicted without the key.
func (l *lock) encrypt(ref Ref, text []byte) []byte {
	if l.streams != methodAES128 && l.streams != methodAES256 {
		return l.decrypt(l.streams, ref, text)
	}
	mac := hmac.New(sha256.New, l.key)
	mac.Write(Append(nil, ref))
	mac.Write(text)
	pad := aes.BlockSize - len(text)%aes.BlockSize
	data := slices.Concat(mac.Sum(nil)[:aes.BlockSize], text, bytes.Repeat([]byte{byte(pad)}, pad))
	vector, body := data[:aes.BlockSize], data[aes.BlockSize:]
	cipher.NewCBCEncrypter(newAES(l.objectKey(l.streams, ref)), vector).CryptBlocks(body, body)
	return data
}

func (l *lock) decryptStrings(ref Ref, o Object) Object {
	return mapLeaves(o, func(leaf Object) Object {
		switch leaf := leaf.(type) {
		case String:
			return String(l.decrypt(l.strings, ref, []byte(leaf)))
		case *Stream:
			return &Stream{l.decryptStrings(ref, leaf.Dict).(Dict), leaf.Ref, leaf.offset, leaf.length}
		}
		return leaf
	})
}

func applyRC4(key, data []byte) []byte {
	c, _ := rc4.NewCipher(key) // a key has 5 to 16 bytes
	out := make([]byte, len(data))
	c.XORKeyStream(out, data)
	return out
}

func newAES(key []byte) cipher.Block {
	block, _ := aes.NewCipher(key) // a key has 16 or 32 bytes
	return block
}
