# Sourced by two-hosts, partition, dropped-packets and across-hosts, with $deploy set. It starts the script again in namespaces of its own,
# where it can make hosts that are joined only to each other. They are numbered from 0, and $hosts has their addresses.
hosts=()
port=25520

if [[ -z ${TROUPE_HOSTS_ISOLATED:-} ]]; then
  # Any build happens now, while there is a network.
  "$deploy/troupe" --version >/dev/null
  as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  TROUPE_HOSTS_ISOLATED=1 exec unshare "${as_root[@]}" --net --pid --fork --kill-child --mount-proc "$deploy/$(basename "$0")" "$@"
fi
trap 'exit 130' INT TERM

holders=()
on_host() { nsenter --target "${holders[$1]}" --net --mount --uts --wd="$PWD" "${@:2}"; }

add_host() {
  local host=${#hosts[@]}
  unshare --net --mount --uts sleep infinity &
  holders+=($!)
  hosts+=("10.77.0.$((host + 1))")
  until [[ $(<"/proc/$!/comm") == sleep ]]; do sleep 0.05; done
  on_host "$host" hostname "host-$host"
  on_host "$host" mount -t tmpfs -o size=64m shm /dev/shm
  on_host "$host" ip link set lo up
}

# Gives a host's eth0 its address.
bring_up() {
  on_host "$1" ip address add "${hosts[$1]}/24" dev eth0
  on_host "$1" ip link set eth0 up
}

# Two hosts at the ends of a cable with no rate or delay.
make_two_hosts() {
  add_host
  add_host
  ip link add eth0 netns "${holders[0]}" type veth peer name eth0 netns "${holders[1]}"
  bring_up 0
  bring_up 1
}

notes=$(mktemp -d)
trap 'rm -rf "$notes"' EXIT
TROUPE_SECRET=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
export TROUPE_SECRET
