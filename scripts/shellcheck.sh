#!/bin/sh
# Runs ShellCheck on every shell script of the checkout. One with no #! line counts as bash.
set -eu
cd "$(dirname "$0")/.."
command -v shellcheck >/dev/null || { echo 'ShellCheck is missing. Run: sh scripts/setup.sh shellcheck' >&2; exit 3; }

# This stands for a container's root folder, where the launchers find what they source.
root=$(mktemp -d)
trap 'rm -r "$root"' EXIT
mkdir "$root/lab"
cp lab/internal/services/*/*.sh "$root/lab"
mkdir "$root/settings"
: >"$root/settings/environment"
: >"$root/environment"

check() {
	file=$1
	set -- --external-sources --source-path="$root"
	head -n 1 "$file" | grep -q '^#!' || set -- "$@" --shell=bash
	case $file in
	bench/baseline/* | *.tmpl)
		# These are Go templates, so each action becomes a plain word.
		sed 's/{{[^}]*}}/word/g' "$file" | shellcheck "$@" - ;;
	*) shellcheck "$@" "$file" ;;
	esac
}

{
	git ls-files --cached --others --exclude-standard '*.sh' '*.sh.tmpl'
	git grep --untracked -n -E '^#!.*[/ ](ba)?sh$' | sed -n 's/:1:#!.*//p'
} | sort -u >"$root/scripts"
[ -s "$root/scripts" ] || { echo 'Found no scripts. Run this in a git checkout.' >&2; exit 3; }

status=0
while read -r script; do
	check "$script" || { echo "ShellCheck failed on $script" >&2; status=1; }
done <"$root/scripts"
exit $status
