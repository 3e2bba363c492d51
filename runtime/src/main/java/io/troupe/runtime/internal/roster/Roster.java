package io.troupe.runtime.internal.roster;

import java.util.List;

/**
 * What all ranks of a world agree on when it forms.
 *
 * @param id random, so that a later world of the same name is another world
 * @param secret what a link's handshake proves knowledge of
 * @param members in rank order
 */
public record Roster(long id, String name, String secret, List<Member> members) {
    @Override
    public String toString() {
        return "world \"" + name + "\" of " + members.size();
    }
}
