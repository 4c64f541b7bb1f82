package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const repository = "../.."

// TestMain also puts hopdenoise on the PATH of the tests.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hopdenoise": main})
}

// startsProgram skips a test under -short, which is how tests run under an
// emulator, where the test binary cannot start itself.
func startsProgram(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program")
	}
}

// TestScripts runs the scripts in testdata, each beside a copy of the samples
// and recipes. In them, "exits CODE ARGS..." runs hopdenoise and checks its exit code.
func TestScripts(t *testing.T) {
	startsProgram(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			return errors.Join(
				os.CopyFS(env.WorkDir, os.DirFS(filepath.Join(repository, "testdata", "samples"))),
				os.CopyFS(env.WorkDir, os.DirFS(filepath.Join(repository, "docs", "recipes"))),
			)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("hopdenoise", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func TestInterruption(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	icons := filepath.Join(repository, "testdata", "samples", "icons")
	for _, command := range []string{"denoise", "noise", "run", "train"} {
		var output bytes.Buffer
		code := run(ctx, []string{command, icons, filepath.Join(t.TempDir(), "out")}, nil, &output, &output)
		if code != exitInterrupted || !strings.Contains(output.String(), "interrupted") {
			t.Errorf("%s: exit code %d, output %q", command, code, output.String())
		}
	}
}

func TestMessagesDoNotLandInTheBar(t *testing.T) {
	var screen bytes.Buffer
	c := &console{stderr: &screen}
	c.bar.terminal = c.stderr
	c.bar.show("cleaning", 0, 10)
	c.say("bad\x1b[2J.png: cut short")
	c.bar.show("cleaning", 10, 10)
	bar, message, _ := strings.Cut(screen.String(), "\rhopdenoise: ")
	if !strings.Contains(bar, "cleaning") || !strings.HasPrefix(message, "bad\uFFFD[2J.png: cut short\n") ||
		c.bar.width > 0 {
		t.Errorf("the terminal got %q", screen.String())
	}
}

// Every example in the help must at least be a well-formed command.
func TestHelpExamplesParse(t *testing.T) {
	root := rootCommand(&console{})
	for _, owner := range append(root.Commands(), root) {
		if owner.Example == "" {
			t.Errorf("%s has no example", owner.Name())
		}
		for _, line := range commandLines(owner.Example) {
			cmd, args, err := rootCommand(&console{}).Find(strings.Fields(line)[1:])
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %s", line, message(err))
			}
		}
	}
}
