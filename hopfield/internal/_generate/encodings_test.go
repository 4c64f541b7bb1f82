package generate

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Instructions that Go's assembler lacks are written as data, each with a comment in GNU syntax.
// GNU's disassembler must read the data as the comments say.
func TestEncodingsMatchTheirComments(t *testing.T) {
	for _, arch := range []struct{ name, objdump, machine, pattern string }{
		{"amd64", "x86_64-linux-gnu-objdump", "i386:x86-64", `// (?P<text>.*)\n\tLONG \$(?P<word>\w+)\n\tBYTE \$(?P<byte>\w+)`},
		{"arm64", "aarch64-linux-gnu-objdump", "aarch64", `WORD \$(?P<word>\w+) // (?P<text>.*)`},
	} {
		t.Run(arch.name, func(t *testing.T) {
			if _, err := exec.LookPath(arch.objdump); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			code, want := encoded(t, arch.name, regexp.MustCompile(arch.pattern))
			path := filepath.Join(t.TempDir(), "code")
			if err := os.WriteFile(path, code, 0o600); err != nil {
				t.Fatal(err)
			}
			listing, err := exec.Command(arch.objdump, "-D", "-b", "binary", "-m", arch.machine, "--no-show-raw-insn", path).Output()
			if err != nil {
				t.Fatal(err)
			}
			got := regexp.MustCompile(`(?m)^ *[0-9a-f]+:\t(.*)`).FindAllStringSubmatch(string(listing), -1)
			if len(got) != len(want) || len(want) == 0 {
				t.Fatalf("%d instructions, want %d", len(got), len(want))
			}
			for i, line := range got {
				if text := strings.Join(strings.Fields(line[1]), " "); text != want[i] {
					t.Errorf("got %q, want %q", text, want[i])
				}
			}
			t.Logf("%d instructions", len(want))
		})
	}
}

// encoded returns the instructions that an architecture's kernels hold as data, and their comments.
func encoded(t *testing.T, arch string, pattern *regexp.Regexp) (code []byte, comments []string) {
	for _, pkg := range []string{"conv", "darkness", "overlap"} {
		source, err := os.ReadFile(filepath.Join("..", pkg, "kernels_"+arch+".s"))
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range pattern.FindAllStringSubmatch(string(source), -1) {
			number := func(group string) uint32 {
				n, err := strconv.ParseUint(match[pattern.SubexpIndex(group)], 0, 32)
				if err != nil {
					t.Fatal(err)
				}
				return uint32(n)
			}
			code = binary.LittleEndian.AppendUint32(code, number("word"))
			if pattern.SubexpIndex("byte") >= 0 {
				code = append(code, byte(number("byte")))
			}
			comments = append(comments, match[pattern.SubexpIndex("text")])
		}
	}
	return code, comments
}
