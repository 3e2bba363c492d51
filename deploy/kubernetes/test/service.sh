# e2e's scenario for the StatefulSet.
# shellcheck shell=bash disable=SC2154 # e2e sets release.

# http POD PATH [JSON]: a GET, or a POST of the JSON, made inside the pod, which may have bash and nothing else.
http() {
  local method=GET body=${3:-}
  [[ -z $body ]] || method=POST
  # shellcheck disable=SC2016 # The pod's shell expands these.
  kubectl exec "$release-$1" -- bash -c 'exec 3<>"/dev/tcp/$0/8080" && printf %s "$1" >&3 && cat <&3' "${host:-localhost}" \
    "$method $2 HTTP/1.0"$'\r\n'"Content-Type: application/json"$'\r\n'"Content-Length: ${#body}"$'\r\n\r\n'"$body" |
    sed $'1,/^\r$/d' | tr -d ' \n'
}

await_whole_cluster() {
  kubectl rollout status "statefulset/$release" --timeout "$((3 * patience))s" >/dev/null
  for pod in 0 1 2; do await "pod $pod to see 3 trainers" prints '"trainers":3' http $pod /cluster; done
}

# start_run JSON: prints the run's path.
start_run() {
  local answer
  answer=$(http 1 /runs "$1")
  [[ $answer =~ \"id\":\"?([^\",]+) ]] || fail "no run started: $answer"
  echo "/runs/${BASH_REMATCH[1]}"
}

# expect_verified RUN NODES
expect_verified() {
  await "the run to end" prints '"state":"(verified|failed)"' http 1 "$1"
  local answer
  answer=$(http 1 "$1")
  [[ $answer == *'"state":"verified"'* && $answer == *'"startedOn":3'* && $answer == *"\"nodes\":$2"* ]] ||
    fail "expected a run that began on 3 nodes to be verified on $2: $answer"
  echo "a run began on 3 nodes and was verified on $2"
}

scenario_service() {
  make_tls_secret
  install --set job=kmeans-service --set ranks=3 --set "tlsSecretName=$release-tls"
  await_whole_cluster
  await "the HTTP Service" prints '"trainers":3' through_service /cluster
  await "the disruption budget" prints '^1$' kubectl get pdb "$release" --output 'jsonpath={.status.disruptionsAllowed}'

  # Pod 0 founded the cluster, and its replacement must not found another.
  local run
  run=$(start_run '{"points":20000,"iterations":40,"pauseMillis":1000}')
  await "the run to begin" prints '"iteration":[1-9]' http 1 "$run"
  kubectl delete pod "$release-0" >/dev/null
  expect_verified "$run" 2
  await_whole_cluster

  kubectl rollout restart "statefulset/$release" >/dev/null
  await_whole_cluster
  run=$(start_run '{"points":20000}')
  expect_verified "$run" 3
  expect_equal "$(pods --output 'jsonpath={.items[*].status.containerStatuses[0].restartCount}')" '0 0 0'
}

through_service() { host=$release-http http 1 "$1"; }
