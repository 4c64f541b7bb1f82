// Hopdenoise cleans black-and-white images with Hopfield networks.
//
// Run it without arguments for help. Each command is one call into package
// pipeline; this program holds only flags, progress and exit codes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hopdenoise/hopdenoise/pipeline"
)

// The exit codes.
const (
	exitDone        = 0
	exitSomeFailed  = 1
	exitNothingDone = 2
	exitInterrupted = 130
)

// version is set in a release by -ldflags "-X main.version=v1.2.3".
var version string

func release() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run does what args say, and returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr}
	root := rootCommand(c)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	resumes := cmd.Flags().Lookup("resume") != nil
	err = errors.Join(err, c.writeErr)
	for _, err := range split(err) {
		_, exists := errors.AsType[*pipeline.ExistError](err)
		switch {
		case errors.Is(err, context.Canceled) && resumes:
			c.say("interrupted; the files written so far are whole, and adding --resume does the rest")
		case errors.Is(err, context.Canceled):
			c.say("interrupted")
		case exists && resumes && !cmd.Flags().Changed("resume"):
			c.say("%s to replace what is there, or --resume to keep it and do the rest", message(err))
		default:
			c.say("%s", message(err))
		}
	}
	switch {
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case err != nil && !c.worked:
		return exitNothingDone
	case err != nil || c.incomplete:
		return exitSomeFailed
	}
	return exitDone
}

func rootCommand(c *console) *cobra.Command {
	root := &cobra.Command{
		Use: "hopdenoise",
		Long: `hopdenoise cleans black-and-white images with Hopfield networks.

It reads folders of PNG, JPEG, TIFF, BMP, GIF, WebP and Netpbm files, and writes
1-bit PNG, fax TIFF or PBM. It never writes over an input, nor over any other
file without --overwrite.

Exit codes: 0 all done; 1 some inputs failed and the rest are done;
2 the job could not start; 130 interrupted.`,
		Example: `  # Clean a folder of scans, and see what changed
  hopdenoise denoise scans clean --sheets check --report check/report.html

  # Make a before-and-after sheet
  hopdenoise sheet compare.png scans clean

  # Find how much noise a set of icons survives under each learning rule
  hopdenoise run icons results --noise 10%,30%,45%,48% --rule dense,hebb,pinv`,
		Version:       release(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("hopdenoise {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(
		denoiseCommand(c),
		trainCommand(c),
		runCommand(c),
		noiseCommand(c),
		scoreCommand(c),
		sheetCommand(c),
		inspectCommand(c),
		mergeCommand(c),
	)
	return root
}

// paths checks the number of a command's arguments. Most is negative if there
// is no limit.
func paths(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		problem := "too few paths"
		if len(args) >= least {
			if most < 0 || len(args) <= most {
				return nil
			}
			problem = "too many paths (give a folder, not a list of files)"
		}
		return fmt.Errorf("%s; the form is `hopdenoise %s`\nSee `%s --help`", problem, cmd.Use, cmd.CommandPath())
	}
}
