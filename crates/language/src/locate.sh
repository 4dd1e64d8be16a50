# Functions that a language's `locate` script can call.

gcc_facts() {
  echo "tool=$1"
  for name in mold gold; do
    if command -v "ld.$name" && "$1" -fuse-ld=$name -Wl,--version >/dev/null; then
      echo "linker=-fuse-ld=$name"
      break
    fi
  done
  # Lets a program with gigabytes of global arrays link, and be judged on its memory.
  if [ "$(uname -m)" = x86_64 ]; then echo "large_data=-mcmodel=medium"; fi
}

node_facts() {
  echo "tool=$1"
  search=
  for modules in "${1%/bin/*}/lib/node_modules" /usr/local/lib/node_modules /usr/share/nodejs; do
    [ -d "$modules" ] && echo "$modules" && search="$search:$modules"
    [ -d "$modules/lodash" ] && echo lodash=yes
    [ -d "$modules/@datastructures-js" ] && echo datastructures=yes
  done
  echo "modules=$search"
}
