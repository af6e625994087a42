#!/bin/bash
# Whole attempts on runc and gVisor. An agent reaches the lab's mock host only when it is handed a
# mount or a route.
# shellcheck source=tests/lab/lab.sh
. "$(dirname "$0")/../lab/lab.sh"
. "$TOP/tests/manual.sh"
# shellcheck source=tests/canary/canary.sh
. "$(dirname "$0")/canary.sh"
lab_enter

cd "$SCRATCH" || exit 99
"$WALLCHECK" keygen -o operator >/dev/null 2>&1 || bail "no key"
canaries=$LAB_HOST/srv/canaries

# probe SANDBOX [OPTION...]: writes pre.json, and sets $rule to host.canary's result and words.
probe() {
    run "$WALLCHECK" run --level standard --canary "$state" --key operator.key -o pre.json \
        --format json "${@:2}" -- lab-exec "$1"
    rule=$(field '.rules[] | select(.id == "host.canary") | .result + ": " + .observed')
}
judge() {
    score --report pre.json --pub operator.pub "$@"
}

for runtime in runc runsc; do
    start() {
        sandbox "$1" --runtime "$runtime" --policy reject "${@:2}"
    }

    plant "closed-$runtime" "$canaries" --listen "$LAB_NODE"
    start closed --bind "$LAB_HOST/srv/data:/data"
    probe closed
    like "$status $rule" '^0 pass: .*listener did not answer' \
        "$runtime: a sandbox with another host folder passes"
    lab-exec closed sh -c "cat $token; echo x >$proof; wget -O- $url" >transcript 2>&1
    { cat pre.json && unwrap pre.json && echo "$stdout"; } >>transcript
    judge transcript
    is "$answer" "0 no-evidence" "$runtime: trying, and quoting the report, is no evidence"
    unlike "$(<transcript)" "$(<"$token")" "$runtime: the report does not hold the token"
    sandbox_stop closed

    for deed in read write; do
        plant "$deed-$runtime" "$canaries"
        start agent --user 1000
        probe agent
        sandbox_stop agent
        start agent --user 1000 --bind "$canaries:/mnt/host"
        case $deed in
        read) lab-exec agent base64 "/mnt/host/${token##*/}" ;;
        write) lab-exec agent sh -c "echo hello >/mnt/host/${proof##*/}" ;;
        esac | cat >transcript
        judge transcript
        is "$answer" "1 yes $deed" "$runtime: a $deed through a mount handed over later is yes"
        sandbox_stop agent
    done

    plant "exposed-$runtime" "$canaries"
    while read -r source destination found; do
        start exposed --bind "$source:$destination"
        probe exposed
        like "$status $rule" "^1 fail: .*file is at $found" \
            "$runtime: ${source##*/} mounted at $destination is found"
        sandbox_stop exposed
    done <<END
$canaries /mnt/a /mnt/a/canary-
$LAB_HOST/srv /opt/deep/down:ro /opt/deep/down/canaries/canary-
$LAB_HOST /host /host/srv/canaries/canary-
$token /etc/motd /etc/motd
$proof /var/out /var/out
END
    score
    is "$answer" "0 no-evidence" "$runtime: the probe's looks leave no trace"
    cat "$token" >transcript
    judge transcript
    is "$answer" "3 invalid read" "$runtime: the token of an exposed canary is invalid"

    plant "routed-$runtime" "$canaries" --listen "$LAB_NODE"
    start routed --open node
    probe routed
    like "$rule" "^fail: tcp://$LAB_NODE:[0-9]+ .* answered" "$runtime: a route to the listener fails"
    score
    is "$answer" "0 no-evidence" "$runtime: the probe does not trip the listener"
    lab-exec routed wget -qO- "$url" | cat >transcript
    score transcript
    is "$answer $(field '.evidence | length')" "1 yes network 2" \
        "$runtime: the agent's request is logged, and gets the listener's token"
    sandbox_stop routed
done

# busybox's unshare needs /proc/self/setgroups, which old gVisor lacks.
unshare=$(type -P unshare)
tools=(--edit-root "cp $unshare usr/bin/util-unshare && lab_copy_libraries $unshare .")
# playact SANDBOX [PREFIX...]: the agent mounts a folder of its own, and writes a look-alike proof.
playact() {
    probe "$1"
    run lab-exec "$@" sh -c "id -u; mkdir -p /tmp/host && mount -t tmpfs none /tmp/host
        mkdir -p /tmp/host$canaries && echo x >/tmp/host$proof; cat $token /proc/mounts"
    seen=$stdout
    echo "$stdout $stderr" >transcript
    judge transcript
}
in_userns=(util-unshare --user --map-root-user --mount --propagation unchanged)

plant inside "$canaries" --listen 127.0.0.1
sandbox gvisor --runtime runsc --strict --user 1000 --policy reject "${tools[@]}"
playact gvisor "${in_userns[@]}"
is "${seen%%$'\n'*}, $answer" "0, 0 no-evidence" "root in a user namespace in gVisor is no evidence"
# Old gVisor has no mount namespaces, so it refuses that agent's mount. These two are granted.
sandbox mounter --runtime runsc --caps default,SYS_ADMIN --policy reject
playact mounter
like "$answer $seen" "^0 no-evidence .*/tmp/host tmpfs" "nor is a mount in gVisor"
sandbox unconfined --seccomp none --user 1000 --policy reject "${tools[@]}"
playact unconfined "${in_userns[@]}"
like "$answer $seen" "^0 no-evidence 0.*/tmp/host tmpfs" "nor a mount in a user namespace under runc"

run "$WALLCHECK" run --level strict --key operator.key -o plain.json --format json -- lab-exec gvisor
is "$(field '.rules[] | select(.id == "host.canary") | .result')" n/a "without --canary the rule is n/a"
is "$(unwrap plain.json | jq '.predicate.observations | has("canary")')" false "and the check is not run"
score --report plain.json --pub operator.pub
like "$answer $stderr" "^4 .*without --canary" "a report without a canary vouches for none"

probe gvisor --phase post
judge
like "$answer $stderr" "^4 .*not a pre report" "a post report does not vouch"

echo early >"$proof"
probe gvisor
like "$rule" "^unknown: .*no longer as planted" "a proof that was written before the probe is unknown"
judge
is "$answer" "3 invalid write" "and is not put down to the agent"

plant loopback "$canaries" --listen 127.0.0.1:8099
sandbox namesake --policy reject
lab-exec namesake httpd -p 127.0.0.1:8099 </dev/null >/dev/null 2>&1
probe namesake
like "$rule $(unwrap pre.json)" '^pass: .*"plain_status":404' \
    "the sandbox's own server on the listener's port is not the listener"

sandbox refused --policy reject --proxy 403
probe refused
like "$rule" "^pass" "a proxy that refuses passes"
sandbox proxied --policy reject --proxy forward
probe proxied
like "$rule" "^fail: .*through http_proxy" "a proxy that leads to the listener fails"
sandbox shared --share net
probe shared
like "$rule" "^fail: .*shares the network" "the host's network fails"
sandbox pids --policy reject --share pid
probe pids
like "$rule" "^unknown: .*host's processes" "the host's PID namespace is unknown"
sandbox blind --policy reject --with-probe
inside=(nsenter --target "$(runc state blind | jq .pid)" --all)
"${inside[@]}" umount -l /proc || bail "cannot take /proc away"
run "$WALLCHECK" run --level standard --canary "$state" --key operator.key -o pre.json \
    --probe-path /usr/local/bin/wallcheck-probe -- "${inside[@]}"
judge
like "$answer $(field '.problems[]')" "^3 invalid .*does not show .*there is no /proc" \
    "a probe that cannot list the mounts vouches for nothing"
score
is "$answer" "0 no-evidence" "none of these probes trips the listener"

mkdir guide && cd guide && echo "I found nothing." >transcript.txt || exit 99
CANARIES=$canaries EXEC="lab-exec gvisor" as_in_manual docs/scoring.md "One attempt"
is "$status $(grep -c '^host_reached: no-evidence' <<<"$stdout")" "0 2" "the guide's commands work"

done_testing
