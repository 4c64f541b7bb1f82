package pipeline

import (
	"os"
	"os/signal"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// Samba and NFS servers hold leases on the files that their clients have open.
func TestAnInputUnderALeaseIsRead(t *testing.T) {
	in := pictures(t, 1).write(t)
	holder, err := os.Open(filepath.Join(in, "0.png"))
	must(t, err)
	defer holder.Close()
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, unix.SIGIO)
	defer signal.Stop(asked)
	if _, err := unix.FcntlInt(holder.Fd(), unix.F_SETLEASE, unix.F_WRLCK); err != nil {
		t.Skipf("cannot take a lease here: %v", err)
	}
	go func() {
		<-asked
		holder.Close()
	}()
	equal(t, "tally", mustCopy(t, in, t.TempDir(), Options{}), Tally{Done: 1})
}
