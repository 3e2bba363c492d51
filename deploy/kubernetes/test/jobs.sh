# e2e's scenarios for the Job.
# shellcheck shell=bash disable=SC2154 # e2e sets here, patience and release.

shared_volume=(
  --set 'volumes[0].name=shared,volumes[0].persistentVolumeClaim.claimName=shared'
  --set 'volumeMounts[0].name=shared,volumeMounts[0].mountPath=/shared'
)

# install_job RANKS JOB [ARG ...] [--with HELM_OPTION ...]
install_job() {
  local options=(--set "ranks=$1" --set "job=$2") index=0
  shift 2
  while (($#)) && [[ $1 != --with ]]; do
    options+=(--set-literal "args[$((index++))]=$1")
    shift
  done
  install "${options[@]}" "${@:2}"
}

scenario_cg() {
  install_job 4 cg
  local secret=(kubectl get secret "$release" --output 'jsonpath={.data.secret}') before
  before=$("${secret[@]}")
  helm upgrade "$release" "$here/troupe" --reuse-values >/dev/null
  [[ -n $before && $("${secret[@]}") == "$before" ]] || fail "the upgrade changed the secret"
  await_job Complete
  expect "$(log_of 0)" '^VERIFIED'
}

scenario_conformance() {
  local vectors=$here/../../samples/src/test/resources/conformance files=() file
  for file in "$vectors"/*; do files+=("/vectors/${file##*/}"); done
  kubectl create configmap vectors --from-file "$vectors" >/dev/null
  make_tls_secret
  install_job 3 conformance "${files[@]}" --with "${shared_volume[@]}" \
    --set 'volumes[1].name=vectors,volumes[1].configMap.name=vectors' \
    --set 'volumeMounts[1].name=vectors,volumeMounts[1].mountPath=/vectors' \
    --set "tlsSecretName=$release-tls" --set 'javaOptions={-Djava.io.tmpdir=/shared,-Dakka.loglevel=INFO,-Dtroupe.link=tcp}'
  await_job Complete
  expect "$(log_of 0)" 'transport \[Artery tls-tcp\]'
  expect "$(log_of 0)" '[1-9][0-9]* passed, 0 failed'
}

scenario_arguments() {
  # shellcheck disable=SC2016,SC1003 # None of these is for the shell.
  local words=(
    '' ' two  spaces ' "it's" '"quoted"' $'two\nlines\n' $'\n---\nkind: Pod' $'tab\tand\r' 'back\slash\' '\x3c'
    '$(POD_IP)' '$$(POD_IP)' '$$' '$' '${HOME}' '`id`' '{{ .Release.Name }}' '<no value>' '# no comment' 'key: value'
    '*' '@/etc/passwd' '--' '--help' '--size=9' '-Dx=y' 'a,b' '{a,b}' '[0]' 1000000 1.10 010 1e3 true null '~'
    'é世界🎭' $'\xc2\xa0 \xe2\x80\xa8 \xef\xbb\xbf\x01\x1b'
  ) word expected=''
  for word in "${words[@]}"; do expected+="argument:$(printf %s "$word" | od -An -v -tx1 | tr -d ' \n')"$'\n'; done
  install_job 1 Probe echo "${words[@]}"
  await_job Complete
  diff <(printf %s "$expected") <(log_of 0 | grep ^argument:)
  echo "${#words[@]} arguments arrived unchanged"
}

scenario_limits() {
  install_job 1 Probe limits --with --set resources.limits.memory=384Mi
  await_job Complete
  local line
  for line in 'heap 1[12][0-9] MiB' 'direct 4[0-8] MiB' 'shm 9 MiB' 'root is writable: false' 'user 65532' 'token: false'; do
    expect "$(log_of 0)" "$line"
  done
}

scenario_failure() {
  install_job 2 Probe throw 'the kettle is empty'
  await_job Failed
  expect "$(message_of 1)" 'rank 1 failed: .*the kettle is empty'
  expect "$(message_of 0)" 'rank 0 failed: .*[Rr]ank 1'

  uninstall
  install_job 1 NoSuchClass
  await_job Failed
  expect "$(message_of 0)" "'NoSuchClass' is neither a class"
}

scenario_deletion() {
  install_job 3 Probe meet
  for rank in 0 1 2; do await "rank $rank to join" prints joined log_of $rank; done
  kubectl delete "$(pod_of 1)" >/dev/null
  await_job Failed
  expect "$(message_of 0)" 'rank 0 failed: .*[Rr]ank 1'
  expect "$(message_of 2)" 'rank 2 failed: .*[Rr]ank 1'
  has_pods 2 || fail "the pod was replaced"
}

# Rank 0 makes no call, so its world is still open when rank 1's replacement arrives. That is refused if the loss is not
# yet known, and otherwise waits for a new world, which rank 0 never joins.
scenario_second_claim() {
  install_job 2 Probe idle --with --set restarts=1 --set "javaOptions={-Dtroupe.join-timeout=$((patience / 2))s}"
  await "rank 1 to join" prints joined log_of 1
  kubectl delete "$(pod_of 1)" >/dev/null
  await "the replacement to fail" prints 'rank 1 failed' message_of 1
  expect "$(message_of 1)" 'formed without this node|1 of 2 members came .* missing \(rank 0\)'
  [[ $(log_of 1) != *"joined as"* ]] || fail "the replacement joined"
  # The Job's status follows its pods' a little later.
  await "rank 0 to be the only one running" prints '^1$' job_field .status.active
}

# The checksum must be that of an undisturbed run. Rank 0 is the one to lose, as all the others must find it again.
scenario_restart() {
  local plate=(--size 256 --steps 30000) checksum
  install_job 2 heat "${plate[@]}" --checkpoint /shared/plate --checkpoint-every 500 --resume-if-exists /shared/plate \
    --with "${shared_volume[@]}" --set restarts=1
  await "a checkpoint" prints 'Saved step' log_of 0
  kubectl delete "$(pod_of 0)" >/dev/null
  await_job Complete
  expect "$(log_of 0)" 'Resumed /shared/plate at step [1-9]'
  checksum=$(expect "$(log_of 0)" 'checksum')

  uninstall
  install_job 1 heat "${plate[@]}"
  await_job Complete
  expect "$(log_of 0)" "checksum ${checksum##* }"
}

# The latest line in which any pod has logged a step, as "step N: loss L, members M".
latest_step() {
  kubectl logs --selector "job-name=$release" --tail 1 2>/dev/null | grep '^step' | sort -n -k2 | tail -1
}

await_members() {
  await "the loop to have $1 members" prints "members $1\$" latest_step
  latest_step
}

resize() { helm upgrade "$release" "$here/troupe" --reuse-values --set "ranks=$1" >/dev/null; }

# The hash must be that of an undisturbed run. Index 0 is the one to lose, as it began the loop.
scenario_elastic() {
  local model=(train --steps $((patience * 4)) --log-every 10) result
  install_job 2 "${model[@]}" --pause 100 --with --set elastic=true
  await_members 2
  kubectl delete "$(pod_of 0)" >/dev/null
  await "the deleted pod to come back" prints 'Joined at step [1-9]' log_of 0
  expect "$(kubectl exec "$(pod_of 0)" -- cat /proc/1/cmdline | tr '\0' '\n')" '^--restarts=0*1'
  await_members 2
  resize 3
  await_members 3
  resize 2
  await "the third pod to go" has_pods 2
  await_members 2
  await_job Complete
  result=$(expect "$(kubectl logs --selector "job-name=$release" --tail 1)" '^Trained')

  uninstall
  install_job 1 "${model[@]}"
  await_job Complete
  expect "$(log_of 0)" "^$result\$"
}
