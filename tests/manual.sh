# shellcheck shell=bash
# Takes examples from the manual, so that the tests run what a reader would type.

# manual_blocks PAGE HEADING [LANGUAGE]: prints the blocks of that language (sh) in that section.
manual_blocks() {
    awk -v heading="$2" -v fence="\`\`\`${3:-sh}" '
        /^```/ { wanted = !fenced && here && $0 == fence; fenced = !fenced; next }
        !fenced && /^#+ / { here = substr($0, index($0, " ") + 1) == heading }
        wanted { print; found = 1 }
        END { if (!found) print "exit 99" }' "$TOP/$1"
}

# as_typed SCRIPT: runs it in a plain shell that has the programs on its PATH, up to its first failure.
as_typed() {
    PATH=${WALLCHECK%/*}:$PATH:$TOP/build/tools/bin run sh -ec "$1"
}

# as_in_manual PAGE HEADING
as_in_manual() {
    as_typed "$(manual_blocks "$1" "$2")"
}
