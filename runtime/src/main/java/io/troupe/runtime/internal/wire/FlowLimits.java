package io.troupe.runtime.internal.wire;

import io.troupe.runtime.internal.settings.Settings;

/**
 * What bounds a slow receiver's memory. Both ends of a link have the same, except for {@code wantedCredit}.
 *
 * @param eagerLimit the largest message that is sent without waiting for its receive
 * @param firstCredit how many bytes of such messages may be unreceived, until the receiver grants more
 * @param wantedCredit what the receiver raises that to, if its node's budget has room
 * @param offers how many other messages may be offered and unreceived; later ones wait at their sender
 * @param acrossNetwork whether a round trip costs more than a copy, so that a message of any size goes on credit
 */
public record FlowLimits(int eagerLimit, int firstCredit, int wantedCredit, int offers, boolean acrossNetwork) {
    public static final int MAX_OFFERS = 1 << 20;

    /** Several times what a fast network has in flight to one peer. */
    private static final int MAX_NETWORK_CREDIT = 8 << 20;

    /** More peers than these share so many times {@code troupe.eager-credit}, at first and once they are linked. */
    private static final int FIRST_CREDITS = 16;

    private static final int WANTED_CREDITS = 64;

    public static FlowLimits of(Settings settings, int offers, int peers, boolean acrossNetwork) {
        long share = acrossNetwork ? Math.min(MAX_NETWORK_CREDIT, settings.memoryBudget() / 2 / peers) : 0;
        return new FlowLimits(
                settings.eagerLimit(),
                creditAmong(peers, FIRST_CREDITS, settings),
                (int) Math.max(share, creditAmong(peers, WANTED_CREDITS, settings)),
                offers,
                acrossNetwork);
    }

    private static int creditAmong(int peers, int credits, Settings settings) {
        return (int)
                Math.max(Settings.MIN_EAGER_CREDIT, (long) settings.eagerCredit() * credits / Math.max(credits, peers));
    }

    /** Once the limit is reached, each channel may still have a few offers out, within twice the limit. */
    int offersPerChannel() {
        return Math.max(1, offers >> 9);
    }
}
