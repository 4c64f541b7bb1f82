#!/usr/bin/env bash
# Draws the README's pictures from the samples.
# needs: apt-get install jbigkit-testdata jbigkit-bin netpbm imagemagick fonts-dejavu-core
. "$(dirname "$0")/common.sh"
samples=$repository/testdata/samples

mkdir icons
cp "$samples"/icons/{anchor,camera,cup,leaf}.png icons
hopdenoise run -q icons stored --noise 35%
cp stored/sheets/sheet-001.png "$repository/docs/sheet.png"

hopdenoise noise -q "$samples/page" noisy --noise 5%
hopdenoise denoise -q noisy restored
each "$median" noisy median
panel() { echo "( $1/page.png -crop 440x360+70+410 +repage -bordercolor gray70 -border 1 )"; }
montage -font DejaVu-Sans -pointsize 17 -label '5% of pixels flipped' $(panel noisy) -label '3×3 median filter' $(panel median) \
  -label 'hopdenoise denoise' $(panel restored) -tile 3x1 -geometry +6+6 -colorspace Gray -depth 4 -strip "$repository/docs/unseen.png"

hopdenoise denoise -q "$samples/scans/stained.jpg" sauvola.png --binarize sauvola
hopdenoise denoise -q "$samples/scans/stained.jpg" cleaned.png
part() { echo "( $1 -crop 590x480+440+70 +repage -colorspace Gray -resize 75% -bordercolor gray70 -border 1 )"; }
cp "$samples/scans/stained.jpg" .
montage -font DejaVu-Sans -pointsize 17 -label 'a generated scan' $(part stained.jpg) -label "Sauvola's threshold" $(part sauvola.png) \
  -label 'hopdenoise denoise' $(part cleaned.png) -tile 3x1 -geometry +6+6 -colorspace Gray -depth 6 -strip "$repository/docs/scan.png"
