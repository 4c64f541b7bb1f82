# Sourced by the other scripts: builds hopdenoise, moves to a temporary folder,
# and unpacks the eight CCITT test pages into ccitt/.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
repository=$(cd "$(dirname "$0")/../.." && pwd)
go build -C "$repository" -o "$work/bin/" ./cmd/hopdenoise
PATH=$work/bin:$PATH
cd "$work"

mkdir ccitt
for n in 1 2 3 4 5 6 7 8; do
  jbgtopbm "/usr/share/jbigkit-testdata/ccitt$n.jbg" | pnmtopng >"ccitt/$n.png"
done

# The peers, as commands for sh with an input $1 and an output $2.
median='convert "$1" -statistic median 3x3 "$2"'
pbmclean='pngtopnm "$1" | pbmclean -minneighbors=2 | pnmtopng >"$2"'

# each COMMAND IN OUT runs a peer on every file of IN, on all cores.
each() {
  mkdir -p "$3"
  ls "$2" | xargs -P "$(nproc)" -I {} sh -c "$1" peer "$2/{}" "$3/{}"
}
