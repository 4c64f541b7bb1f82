#!/usr/bin/env bash
# Times each command beside its peers: files in to files out, on all cores,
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

# opencv TITLE OPERATION IN is a row for OpenCV on all cores, timed inside a running process.
opencv() { /usr/bin/python3 opencv.py "$@"; }
cat >opencv.py <<'PY'
import os, sys, timeit, cv2
from concurrent.futures import ThreadPoolExecutor
cv2.setNumThreads(1)
operation = {
    "median": lambda x: cv2.medianBlur(x, 3),
    "otsu": lambda x: cv2.threshold(x, 0, 255, cv2.THRESH_OTSU)[1],
    "sauvola": lambda x: cv2.ximgproc.niBlackThreshold(x, 255, cv2.THRESH_BINARY, 51, 0.2, binarizationMethod=cv2.ximgproc.BINARIZATION_SAUVOLA),
}[sys.argv[2]]
def convert(name):
    cv2.imwrite(f"out/{name}.png", operation(cv2.imread(f"{sys.argv[3]}/{name}", 0)), [cv2.IMWRITE_PNG_BILEVEL, 1])
os.makedirs("out", exist_ok=True)
names = os.listdir(sys.argv[3])
with ThreadPoolExecutor(os.cpu_count()) as pool:
    seconds = min(timeit.repeat(lambda: list(pool.map(convert, names)), number=1, repeat=3))
print(f"| {sys.argv[1]} | {1000 * seconds / len(names):.3g} |")
PY
avx2='GODEBUG=cpu.avx512f=off,cpu.avxvnni=off'

# sets TITLE COUNT COMMAND is a row with all the CPU's instructions, and one with plain AVX2.
sets() {
  row "$1" "$2" "$3"
  row "$1, AVX2" "$2" "$avx2 $3"
}

hopdenoise noise -q ccitt png --noise 5%
for format in tiff pbm; do hopdenoise denoise -q png $format --format $format --noise-level 0; done
for format in png tiff pbm; do copies $format 32 $format-32; done
copies png 320 png-320
copies png 2 png-2

printf '\n| fax page, 5%% flips | ms a page |\n'
row "ImageMagick's median" 2 'each "$median" png-2 out'
row unpaper 8 'each "$unpaper" png out'
row pbmclean 8 'each "$pbmclean" png out'
opencv "OpenCV's median" median png-320
sets fast 320 'hopdenoise denoise png-320 out --effort fast'
sets default 32 'hopdenoise denoise png-32 out'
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
row 'one image of ten pages, one core' 10 'hopdenoise denoise large.pbm out --jobs 1'
row 'one image of ten pages' 10 'hopdenoise denoise large.pbm out'
row 'default, plain Go' 2 'hopdenoise-go denoise png-2 out'
row 'fast, plain Go' 8 'hopdenoise-go denoise png out --effort fast'

printf '\n| fax page, 1%% specks | ms a page |\n'
hopdenoise noise -q ccitt dirty --noise-kind specks --noise 1%
row unpaper 8 'each "$unpaper" dirty out'
sets default 8 'hopdenoise denoise dirty out'
hopdenoise denoise -q dirty dirty.pdf --despeckle off
row 'default, one PDF' 8 'hopdenoise denoise dirty.pdf out/clean.pdf'

printf '\n| A4 at 300 dpi, stained | ms a page |\n'
mkdir grey colour
hopdenoise noise -q ccitt/4.png stained.png --size 2480x3508 --binarize 128 --noise-kind stains
pngtopnm stained.png >page.pgm
pnmtojpeg page.pgm >grey/page.jpg
pgmtoppm wheat page.pgm | pnmtojpeg >colour/page.jpg
for kind in grey colour; do
  copies $kind 8 $kind-8
  for method in otsu sauvola; do opencv "$kind, OpenCV's $method" $method $kind-8; done
  for effort in fast default; do sets "$kind, $effort" 8 "hopdenoise denoise $kind-8 out --effort $effort"; done
  for method in otsu sauvola; do
    row "$kind, $method" 8 "hopdenoise denoise $kind-8 out --noise-level 0 --binarize $method"
  done
done
row 'grey, --report' 8 'hopdenoise denoise grey-8 out/pages --report out/report.html'

printf '\n| start-up | ms |\n'
row 'one icon' 1 "hopdenoise denoise $repository/testdata/samples/icons/key.png out"

printf '\n| whole-image recall, 10%% flips | ms an image |\n'
mkdir 28 105
convert ccitt/4.png -crop 1400x2100+200+200 +repage -resize 200% -threshold 50% -crop 28x28 +repage 28/%d.png
convert ccitt/4.png -crop 1260x2100+200+200 +repage -crop 105x105 +repage 105/%d.png
for size in 28 105; do
  count=$(ls $size | wc -l)
  hopdenoise noise -q $size $size-noisy --noise 10%
  opencv "$count of $size×$size, OpenCV's median" median $size-noisy
  row "$count of $size×$size, local network" "$count" "hopdenoise denoise $size-noisy out"
  for rule in dense hebb pinv; do
    [ $rule-$size = pinv-28 ] && continue # past its limit of references
    hopdenoise train -q $size $size-$rule.model --rule $rule 2>/dev/null
    for update in sync async; do
      row "$count of $size×$size, $rule, $update" "$count" "hopdenoise denoise $size-noisy out --model $size-$rule.model --update $update"
    done
  done
done
