# shellcheck shell=bash
# What the benchmarks share. docs/performance.md has their figures.

# shellcheck source=tests/lab/lab.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lab/lab.sh"
lab_never_skip
export LC_ALL=C

# median: prints the middle line of standard input, by the number that each begins with.
median() {
    sort -n | awk '{ lines[NR] = $0 } END { print lines[int(NR / 2) + 1] }'
}

# timed RUNS CMD...: prints the wall and processor seconds and the peak MiB of the median run.
timed() {
    local run
    need /usr/bin/time
    : >"$SCRATCH/figures"
    for ((run = 0; run < $1; run++)); do
        /usr/bin/time -f '%e %U %S %M' -a -o "$SCRATCH/figures" "${@:2}" >"$SCRATCH/output" 2>&1 ||
            lab_die "$2 failed: $(<"$SCRATCH/output")"
    done
    median <"$SCRATCH/figures" | awk '{ print $1, $2 + $3, $4 / 1024 }'
}
