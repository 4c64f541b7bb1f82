#!/usr/bin/env bash
# Prints the CCITT tables of docs/accuracy.md. It takes about three minutes on two cores.
# needs: apt-get install jbigkit-testdata jbigkit-bin netpbm imagemagick jq tesseract-ocr tesseract-ocr-fra
. "$(dirname "$0")/common.sh"

mkdir refs pages
cp ccitt/[1357].png refs
cp ccitt/[2468].png pages
hopdenoise train -q refs default.model

noises=(flip-0.5% flip-2% flip-5% flip-10% flip-20% flip-30% specks-2%)
for noise in "${noises[@]}"; do
  hopdenoise noise -q pages "$noise/noisy" --noise-kind "${noise%-*}" --noise "${noise#*-}"
  for peer in median pbmclean; do each "${!peer}" "$noise/noisy" "$noise/$peer"; done
  for effort in fast default best; do hopdenoise denoise -q "$noise/noisy" "$noise/$effort" --effort $effort; done
  hopdenoise denoise -q "$noise/noisy" "$noise/trained-default" --model default.model
done
methods=(noisy median pbmclean fast default best trained-default)

# table TITLE FILTER prints one figure of the report of hopdenoise score, for each method and noise.
table() {
  printf '\n| %s |%s\n' "$1" "$(printf ' %s |' "${noises[@]}")"
  for method in "${methods[@]}"; do
    printf '| %s |' "$method"
    for noise in "${noises[@]}"; do
      hopdenoise score -q --overwrite pages "$noise/$method" --report score.json
      printf ' %s |' "$(jq "$2" score.json)"
    done
    echo
  done
}
table 'wrong pixels per 100,000' '[.rows[].after] | 1e5 * (map(.errors) | add) / (map(.pixels) | add) | round'
table 'small marks lost' '[.rows[].after.marks_lost] | add'

# words FILE lists what Tesseract reads on the French page, a word to a line.
words() { OMP_THREAD_LIMIT=1 tesseract "$1" - -l fra --psm 6 --dpi 200 2>/dev/null | tr -s '[:space:]' '\n'; }
words pages/4.png >clean.txt
printf '\n| words read as on the clean page, of %d | flip-2%% | flip-5%% | flip-10%% | flip-20%% |\n' "$(wc -l <clean.txt)"
for method in noisy median pbmclean default trained-default; do
  printf '| %s |' "$method"
  for noise in flip-2% flip-5% flip-10% flip-20%; do
    words "$noise/$method"/4.png >read.txt
    missed=$(diff --minimal clean.txt read.txt | grep -c '^<' || true)
    printf ' %.1f%% |' "$(jq -n "100 - 100 * $missed / $(wc -l <clean.txt)")"
  done
  echo
done
