# Sourced by two-hosts and partition, with $deploy set. It starts the script again in namespaces of its own, and makes
# two hosts there that are joined only to each other.
hosts=(10.77.0.1 10.77.0.2)
port=25520

if [[ -z ${TWO_HOSTS_ISOLATED:-} ]]; then
  # Any build happens now, while there is a network.
  "$deploy/troupe" --version >/dev/null
  as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  TWO_HOSTS_ISOLATED=1 exec unshare "${as_root[@]}" --net --pid --fork --kill-child --mount-proc "$deploy/$(basename "$0")" "$@"
fi
trap 'exit 130' INT TERM

holders=()
on_host() { nsenter --target "${holders[$1]}" --net --mount --wd="$PWD" "${@:2}"; }

make_hosts() {
  for host in 0 1; do
    unshare --net --mount sleep infinity &
    holders+=($!)
    until [[ $(<"/proc/$!/comm") == sleep ]]; do sleep 0.05; done
  done
  ip link add eth0 netns "${holders[0]}" type veth peer name eth0 netns "${holders[1]}"
  for host in 0 1; do
    on_host $host mount -t tmpfs -o size=64m shm /dev/shm
    on_host $host ip address add "${hosts[host]}/24" dev eth0
    on_host $host ip link set lo up
    on_host $host ip link set eth0 up
  done
}

notes=$(mktemp -d)
trap 'rm -rf "$notes"' EXIT
TROUPE_SECRET=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
export TROUPE_SECRET
make_hosts
