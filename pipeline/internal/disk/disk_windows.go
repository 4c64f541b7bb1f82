package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// Identify returns the ID of what path leads to.
func Identify(path string) (ID, error) {
	file, err := os.Open(path)
	if err != nil {
		return ID{}, err
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info); err != nil {
		return ID{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return ID{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}, nil
}

// CopyAccess does nothing on Windows, where a file takes its folder's access list.
func CopyAccess(*os.File, fs.FileInfo) {}
