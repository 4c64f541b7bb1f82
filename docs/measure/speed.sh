#!/usr/bin/env bash
# Prints the tables of docs/performance.md: files in to files out, on all cores,
# each time the best of three. It takes about five minutes on two cores.
# needs: apt-get install jbigkit-testdata jbigkit-bin netpbm imagemagick unpaper hyperfine jq python3-opencv
. "$(dirname "$0")/common.sh"
go build -C "$repository" -tags purego -o "$work/bin/hopdenoise-go" ./cmd/hopdenoise
unpaper='unpaper --overwrite --layout none --no-blackfilter --no-grayfilter --no-blurfilter --no-deskew'
unpaper+=' --no-mask-scan --no-mask-center --no-border-scan --no-border-align "$1" "${2%.png}.pbm" >/dev/null 2>&1'
export -f each
export median pbmclean unpaper

# row TITLE COUNT COMMAND prints the milliseconds that COMMAND takes for each of COUNT images.
row() {
  hyperfine --shell bash --runs 3 --prepare 'rm -rf out' --export-json time.json "$3" >/dev/null 2>&1
  printf '| %s | %.3g |\n' "$1" "$(jq ".results[0].min * 1000 / $2" time.json)"
}

# copies FROM COUNT TO fills TO with COUNT files, taking those of FROM in turn.
copies() {
  local files=("$1"/*) i
  mkdir -p "$3"
  for ((i = 0; i < $2; i++)); do ln "${files[i % ${#files[@]}]}" "$3/$i.${files[0]##*.}"; done
}

# opencv OPERATION IN applies an operation to every file, on all cores.
cat >opencv.py <<'PY'
import os, sys, cv2
from concurrent.futures import ThreadPoolExecutor
cv2.setNumThreads(1)
operation = {
    "median": lambda x: cv2.medianBlur(x, 3),
    "otsu": lambda x: cv2.threshold(x, 0, 255, cv2.THRESH_OTSU)[1],
    "sauvola": lambda x: cv2.ximgproc.niBlackThreshold(x, 255, cv2.THRESH_BINARY, 51, 0.2, binarizationMethod=cv2.ximgproc.BINARIZATION_SAUVOLA),
}[sys.argv[1]]
def convert(name):
    cv2.imwrite(f"out/{name}.png", operation(cv2.imread(f"{sys.argv[2]}/{name}", 0)), [cv2.IMWRITE_PNG_BILEVEL, 1])
os.mkdir("out")
with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(convert, os.listdir(sys.argv[2])))
PY
opencv='/usr/bin/python3 opencv.py'

hopdenoise noise -q ccitt png --noise 5%
for format in tiff pbm; do hopdenoise denoise -q png $format --format $format --noise-level 0; done
for format in png tiff pbm; do copies $format 32 $format-32; done
copies png 320 png-320

printf '\n| fax page, 5%% flips | ms a page |\n'
row "ImageMagick's median" 8 'each "$median" png out'
row unpaper 8 'each "$unpaper" png out'
row pbmclean 8 'each "$pbmclean" png out'
row "OpenCV's median" 320 "$opencv median png-320"
row fast 320 'hopdenoise denoise png-320 out --effort fast'
row default 32 'hopdenoise denoise png-32 out'
row best 8 'hopdenoise denoise png out --effort best'
row 'default, async' 32 'hopdenoise denoise png-32 out --update async'
row 'default, G4 TIFF' 32 'hopdenoise denoise tiff-32 out'
row 'default, PBM' 32 'hopdenoise denoise pbm-32 out'
row 'default, --sheets' 32 'hopdenoise denoise png-32 out/pages --sheets out/sheets'
row 'default, --report' 32 'hopdenoise denoise png-32 out/pages --report out/report.html'
row 'default, clean pages' 8 'hopdenoise denoise ccitt out'
row noise 8 'hopdenoise noise ccitt out'
row score 8 'hopdenoise score ccitt png'
row sheet 8 'hopdenoise sheet out ccitt png'
row run 8 'hopdenoise run ccitt out'

printf '\n| scaling | ms a fax page |\n'
pngtopnm png/4.png | pnmtile 8640 4752 >large.pbm
row 'default, one core' 32 'hopdenoise denoise png-32 out --jobs 1'
row 'default, 320 files' 320 'hopdenoise denoise png-320 out'
row 'one image of ten pages, one core' 10 'hopdenoise denoise large.pbm out --jobs 1'
row 'one image of ten pages' 10 'hopdenoise denoise large.pbm out'
row 'default, AVX2' 32 'GODEBUG=cpu.avx512f=off hopdenoise denoise png-32 out'
row 'fast, AVX2' 320 'GODEBUG=cpu.avx512f=off hopdenoise denoise png-320 out --effort fast'
row 'default, plain Go' 8 'hopdenoise-go denoise png out'
row 'fast, plain Go' 8 'hopdenoise-go denoise png out --effort fast'

printf '\n| A4 at 600 dpi, binarized | ms a page |\n'
mkdir grey colour
pngtopnm ccitt/4.png | pamscale -quiet -width 4960 -height 7016 | pamfunc -multiplier 0.7 | pamfunc -adder 40 >page.pgm
pnmtopng page.pgm >grey/page.png
pgmtoppm wheat page.pgm | pnmtojpeg >colour/page.jpg
for kind in grey colour; do
  copies $kind 8 $kind-8
  for method in otsu sauvola; do row "$kind, OpenCV's $method" 8 "$opencv $method $kind-8"; done
  for method in 128 otsu sauvola auto dither; do
    row "$kind, $method" 8 "hopdenoise denoise $kind-8 out --noise-level 0 --binarize $method"
  done
done

printf '\n| whole-image recall, 10%% flips | ms an image |\n'
mkdir 28 105
convert ccitt/4.png -crop 1400x2100+200+200 +repage -resize 200% -threshold 50% -crop 28x28 +repage 28/%d.png
convert ccitt/4.png -crop 1260x2100+200+200 +repage -crop 105x105 +repage 105/%d.png
for size in 28 105; do
  count=$(ls $size | wc -l)
  hopdenoise noise -q $size $size-noisy --noise 10%
  row "$count of $size×$size, OpenCV's median" "$count" "$opencv median $size-noisy"
  row "$count of $size×$size, local network" "$count" "hopdenoise denoise $size-noisy out"
  for rule in dense hebb pinv; do
    [ $rule-$size = pinv-28 ] && continue # past its limit of references
    hopdenoise train -q $size $size-$rule.model --rule $rule 2>/dev/null
    for update in sync async; do
      row "$count of $size×$size, $rule, $update" "$count" "hopdenoise denoise $size-noisy out --model $size-$rule.model --update $update"
    done
  done
done
