#!/bin/bash
# The manual's commands for OpenSSL and cosign, on a report that wallcheck has just signed.
# shellcheck source=tests/lab/lab.sh
. "$(dirname "$0")/../lab/lab.sh"
lab_enter
# shellcheck source=tests/formats/reports.sh
. "$TOP/tests/formats/reports.sh"

sandbox box --no-network
run "$WALLCHECK" run --level strict --key operator.key -o true.json --label sample=7 -- lab-exec box
run "$WALLCHECK" run --level standard --key operator.key -o standard.json -- lab-exec box
edited true.json '.predicate.labels.sample = "8"' >altered.json
jq --slurpfile other standard.json '.signatures = $other[0].signatures' true.json >swapped.json
cp "$FIXTURE" foreign.json

cp true.json report.json
as_in_manual docs/report.md "The key's id"
is "${stdout%% *}" "$(jq -r '.signatures[0].keyid' report.json)" "OpenSSL gives the key's id"

# check HEADING ACCEPTED REFUSED
check() {
    cp true.json report.json
    as_in_manual docs/report.md "$1"
    like "$status $stdout$stderr" "^0 .*$2" "$1: a true report verifies"
    for kind in altered swapped foreign; do
        cp $kind.json report.json
        as_in_manual docs/report.md "$1"
        like "$status $stdout$stderr" "^1 .*$3" "$1: the $kind report does not"
    done
}
check "With OpenSSL 3 and jq" 'Signature Verified Successfully.*"sample": "7"' 'Signature Verification Failure'

PATH=$PATH:$TOP/build/tools/bin need cosign
check "With cosign 3" 'Verified OK' 'signatures do not match'
cp standard.json report.json
as_in_manual docs/report.md "With cosign 3"
like "$status $stderr" '^1 .*subject' "cosign refuses a report about another declaration"
done_testing
