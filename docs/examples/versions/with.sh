#!/bin/sh
# Usage: with.sh PIN,PIN,... COMMAND...
# Runs a command with these versions of three toy packages. It needs no network, since it writes the
# packages itself. For real ones, put this in place of the loop:
#     pip install --quiet --no-deps --target "$site" $pins || exit 125
site=$(mktemp -d) || exit 125
trap 'rm -r "$site"' EXIT
pins=$(echo "$1" | tr , ' ')
shift
for pin in $pins; do
    case $pin in
    markup==1.0) code='escape = soft_text = str' ;;
    markup==*) code='escape = str' ;;
    templates==1.0) code='from markup import escape, soft_text' ;;
    templates==2.0) code='from markup import escape' ;;
    templates==*) code='import markup' ;;
    web==3.0) code='import templates' ;;
    web==*) code='from templates import escape' ;;
    esac
    echo "$code" >"$site/${pin%==*}.py"
done
PYTHONPATH=$site "$@"
