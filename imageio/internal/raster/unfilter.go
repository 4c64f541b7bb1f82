package raster

import (
	"encoding/binary"
	"fmt"
)

// Unfilter undoes one of PNG's row filters, for pixels of step bytes.
func Unfilter(filter byte, row, above []byte, step int) error {
	above = above[:len(row)]
	switch filter {
	case 0:
	case 1:
		AddLeft(row, step)
	case 2:
		const high = 0x8080808080808080
		for ; len(row) >= 8; row, above = row[8:], above[8:] {
			a, b := binary.LittleEndian.Uint64(row), binary.LittleEndian.Uint64(above)
			binary.LittleEndian.PutUint64(row, (a&^high+b&^high)^(a^b)&high)
		}
		for i := range row {
			row[i] += above[i]
		}
	case 3:
		for channel := range step {
			var left byte
			for i := channel; i < len(row); i += step {
				left = row[i] + byte((int(left)+int(above[i]))/2)
				row[i] = left
			}
		}
	case 4:
		for channel := range step {
			var left, corner byte
			for i := channel; i < len(row); i += step {
				up := above[i]
				if up != corner { // else the prediction is left
					left = paeth(int(left), int(up), int(corner))
				}
				left, corner = left+row[i], up
				row[i] = left
			}
		}
	default:
		return fmt.Errorf("a row has the unknown filter %d", filter)
	}
	return nil
}

// AddLeft turns differences between bytes that lie step apart back into bytes.
func AddLeft(row []byte, step int) {
	for channel := range step {
		var sum byte
		for i := channel; i < len(row); i += step {
			sum += row[i]
			row[i] = sum
		}
	}
}

// paeth returns whichever argument is nearest to left + up − corner.
func paeth(left, up, corner int) byte {
	toLeft, toUp := max(up-corner, corner-up), max(left-corner, corner-left)
	toCorner := max(left+up-2*corner, 2*corner-left-up)
	best, least := left, toLeft
	if toUp < least {
		best, least = up, toUp
	}
	if toCorner < least {
		best = corner
	}
	return byte(best)
}
