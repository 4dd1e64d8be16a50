# Compiles the part of Go's standard library that solutions use into ./packages. Calling the
# compiler on these directly needs no build cache, which submissions would have to share.
set -eu
go=$1
# The compiler otherwise spends much of its time collecting garbage.
export GOGC=400
case ${2:-} in
std) wanted=std ;;
usual)
  usual='^(bufio|bytes|cmp|container/.*|context|encoding/(base64|binary|csv|hex|json)|errors|flag|fmt|hash|hash/(crc32|fnv|maphash)|index/suffixarray|io|io/ioutil|iter|log|maps|math|math/.*|os|path|path/filepath|reflect|regexp|runtime|runtime/debug|slices|sort|strconv|strings|sync|sync/atomic|syscall|testing|text/scanner|text/tabwriter|time|unicode|unicode/.*)$'
  wanted=$("$go" list std | grep -E "$usual")
  ;;
*) wanted='bufio container/heap container/list encoding/binary fmt sort strings' ;;
esac
# shellcheck disable=SC2086
"$go" list -export -deps -gcflags=all=-dwarf=false -f '{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}' $wanted >"$TMPDIR/exports"
while read -r package archive; do
  mkdir -p "packages/$(dirname "$package")"
  cat "$archive" >"packages/$package.a"
done <"$TMPDIR/exports"
