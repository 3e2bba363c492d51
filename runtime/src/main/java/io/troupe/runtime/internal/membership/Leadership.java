package io.troupe.runtime.internal.membership;

import io.troupe.runtime.internal.protocol.Heartbeat;
import io.troupe.runtime.internal.protocol.Member;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A leader's choice of members, and the last invitation that it gave them. */
final class Leadership {

    private static final int NONCE_BYTES = 32;

    private final long ticket;
    private final RandomGenerator random;
    private Heartbeat.@Nullable Invitation invitation;
    private Set<Long> invited = Set.of();

    Leadership(long ticket, RandomGenerator random) {
        this.ticket = ticket;
        this.random = random;
    }

    /** Of the members that may be chosen, in order: each that follows this one, and hears and is heard by all before it. */
    List<Acquaintance> choose(List<Acquaintance> candidates) {
        Map<Acquaintance, Set<Long>> chosen = new LinkedHashMap<>();
        for (Acquaintance candidate : candidates) {
            Set<Long> hears =
                    Set.copyOf(candidate.regard().map(Heartbeat.Regard::hears).orElse(List.of()));
            if (candidate.standing().leader() == ticket
                    && chosen.size() + 1 < MembershipRequest.MAX_MEMBERS
                    && chosen.entrySet().stream()
                            .allMatch(earlier -> hears.contains(earlier.getKey().ticket)
                                    && earlier.getValue().contains(candidate.ticket))) {
                chosen.put(candidate, hears);
            }
        }
        return List.copyOf(chosen.keySet());
    }

    /** Whether the last invitation was to these members, and all still have a use for its world. */
    boolean stands(List<Acquaintance> members) {
        Heartbeat.Invitation last = invitation;
        return last != null
                && invited.equals(ticketsOf(members))
                && members.stream()
                        .flatMap(member -> member.regard().stream())
                        .noneMatch(regard -> regard.opened() == last.generation() && regard.spent());
    }

    Heartbeat.Invitation invite(long generation, Member self, List<Acquaintance> members) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        Heartbeat.Invitation next = new Heartbeat.Invitation(
                generation,
                random.nextLong() | 1,
                HexFormat.of().formatHex(nonce),
                Stream.concat(
                                Stream.of(self),
                                members.stream().map(member -> member.standing().member()))
                        .toList());
        invitation = next;
        invited = ticketsOf(members);
        return next;
    }

    /** Null unless the member has been invited, and has yet to take it. */
    Heartbeat.@Nullable Invitation invitationFor(Acquaintance member) {
        long opened = member.regard().map(Heartbeat.Regard::opened).orElse(0L);
        return invitation != null && invited.contains(member.ticket) && opened < invitation.generation()
                ? invitation
                : null;
    }

    private static Set<Long> ticketsOf(List<Acquaintance> members) {
        return members.stream().map(member -> member.ticket).collect(Collectors.toSet());
    }
}
