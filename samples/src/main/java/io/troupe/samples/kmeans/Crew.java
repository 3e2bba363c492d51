package io.troupe.samples.kmeans;

import akka.actor.Address;
import akka.actor.typed.ActorRef;
import akka.cluster.ClusterEvent.CurrentClusterState;
import akka.cluster.Member;
import akka.cluster.MemberStatus;
import akka.cluster.typed.Cluster;
import io.troupe.samples.kmeans.Runs.Invitation;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;

/**
 * Who could take part in a run now.
 *
 * @param members HOST:PORT of the members that are up and reachable
 * @param ready whether this node is one of them, and knows the actor on each
 */
record Crew(String self, List<String> members, List<ActorRef<Invitation>> trainers, boolean ready) {
    static Crew of(Cluster cluster, Set<ActorRef<Invitation>> registered) {
        Address self = cluster.selfMember().address();
        CurrentClusterState state = cluster.state();
        List<Address> up = StreamSupport.stream(state.getMembers().spliterator(), false)
                .filter(member -> member.status().equals(MemberStatus.up()))
                .filter(member -> !state.getUnreachable().contains(member))
                .map(Member::address)
                .toList();
        List<ActorRef<Invitation>> trainers = registered.stream()
                .filter(actor -> up.contains(
                        actor.path().address().hasLocalScope()
                                ? self
                                : actor.path().address()))
                .toList();
        return new Crew(
                hostAndPort(self),
                up.stream().map(Crew::hostAndPort).toList(),
                trainers,
                up.contains(self) && trainers.size() == up.size());
    }

    static String hostAndPort(Address node) {
        return node.getHost().orElseThrow() + ":" + node.getPort().orElseThrow();
    }
}
