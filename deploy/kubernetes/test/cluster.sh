# What e2e's scenarios ask of the cluster. Each scenario has one Helm release, named in $release.
# shellcheck shell=bash disable=SC2154 # e2e sets here, scratch and release.

namespace=troupe-e2e-$RANDOM
patience=${PATIENCE:-300}

# shellcheck disable=SC2086 # Each variable is a command with its arguments.
kubectl() { command ${KUBECTL:-kubectl} --namespace "$namespace" "$@"; }
# shellcheck disable=SC2086
helm() { command ${HELM:-helm} --namespace "$namespace" "$@"; }

fail() { echo "e2e: $*" >&2; exit 1; }

# expect TEXT REGEX: shows the first line that matches.
expect() { grep -E -m1 -- "$2" <<<"$1" || fail "expected /$2/ in: $1"; }

expect_equal() { [[ $1 == "$2" ]] || fail "expected '$2', but found '$1'"; }

# await WHAT COMMAND...
await() {
  local deadline=$((SECONDS + patience))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < deadline)) || fail "waited $patience s (PATIENCE) for $1"
    sleep 2
  done
}

# prints REGEX COMMAND...
prints() { [[ $("${@:2}") =~ $1 ]]; }

# Small requests, so that a single small node has room.
install() {
  helm install "$release" "$here/troupe" --set-string "image=$IMAGE" \
    --set resources.requests.cpu=50m --set resources.limits.memory=512Mi "$@" >/dev/null
}

# Helm's own --wait can fail on a Job that is still terminating.
uninstall() {
  helm uninstall "$release" --ignore-not-found --cascade foreground >/dev/null
  await "the job to go" prints '^$' kubectl get job "$release" --ignore-not-found --output name
  await "the pods to go" has_pods 0
}

pods() { kubectl get pods --selector "app.kubernetes.io/instance=$release" "$@"; }
has_pods() { [[ $(pods --output name | wc -l) -eq $1 ]]; }
job_field() { kubectl get job "$release" --output "jsonpath={$1}"; }

# The name of the latest pod of a rank.
pod_of() {
  kubectl get pods --selector "job-name=$release,batch.kubernetes.io/job-completion-index=$1" \
    --sort-by .metadata.creationTimestamp --output name | tail -1
}
log_of() { kubectl logs "$(pod_of "$1")"; }
message_of() { kubectl get "$(pod_of "$1")" --output 'jsonpath={.status.containerStatuses[0].state.terminated.message}'; }

# await_job Complete|Failed
await_job() {
  local conditions='.status.conditions[?(@.status=="True")].type'
  await "the job to end" prints 'Complete|Failed' job_field "$conditions"
  [[ $(job_field "$conditions") == *$1* ]] || fail "the job is not $1"
}

describe_release() {
  pods --output wide
  kubectl get events --field-selector type=Warning | tail -10
  for pod in $(pods --output name); do
    echo "-- $pod"
    kubectl logs "$pod" --tail 25
  done
}

# A CA, and one certificate from it for all the pods.
make_tls_secret() (
  cd "$scratch" || exit
  openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=troupe-ca -keyout ca.key -out ca.crt 2>/dev/null
  openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=troupe -CA ca.crt -CAkey ca.key \
    -addext basicConstraints=CA:FALSE -keyout tls.key -out tls.crt 2>/dev/null
  kubectl create secret generic "$release-tls" --from-file tls.key --from-file tls.crt --from-file ca.crt >/dev/null
)

# The claim "shared", which all ranks can write: from STORAGE_CLASS, or else a directory of the cluster's only node.
make_shared_volume() {
  [[ -n ${STORAGE_CLASS:-} ]] || make_node_directory
  kubectl create --filename - >/dev/null <<END
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: shared}
spec:
  storageClassName: ${STORAGE_CLASS:-$namespace}
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
END
}

make_node_directory() {
  (($(kubectl get nodes --output name | wc -l) == 1)) ||
    fail "on a cluster of several nodes, set STORAGE_CLASS to one that offers ReadWriteMany"
  kubectl create --filename - >/dev/null <<END
apiVersion: v1
kind: PersistentVolume
metadata: {name: $namespace}
spec:
  storageClassName: $namespace
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  hostPath: {path: /var/lib/troupe-e2e/$namespace}
---
apiVersion: v1
kind: Pod
metadata: {name: chown}
spec:
  restartPolicy: Never
  securityContext: {runAsUser: 0}
  containers: [{name: chown, image: "$IMAGE", command: [chown, "65532", /shared], volumeMounts: [{name: shared, mountPath: /shared}]}]
  volumes: [{name: shared, hostPath: {path: /var/lib/troupe-e2e/$namespace, type: DirectoryOrCreate}}]
END
  await "a pod of the image $IMAGE to run" prints Succeeded kubectl get pod chown --output 'jsonpath={.status.phase}'
  kubectl delete pod chown >/dev/null
}

delete_namespace() {
  kubectl delete namespace "$namespace" --wait=false &>/dev/null
  [[ -n ${STORAGE_CLASS:-} ]] || kubectl delete persistentvolume "$namespace" --wait=false --ignore-not-found &>/dev/null
}
