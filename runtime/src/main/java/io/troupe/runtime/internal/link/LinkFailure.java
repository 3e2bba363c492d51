package io.troupe.runtime.internal.link;

import java.io.EOFException;
import java.io.IOException;

/**
 * Why a pair has no link, for good.
 *
 * @param cannotConnect whether the peer seems to be running, but no connection to it can be made
 */
public record LinkFailure(boolean cannotConnect, String reason) {
    public static LinkFailure of(IOException cause) {
        return new LinkFailure(
                false, cause instanceof EOFException ? "its connection closed" : "its link broke (" + cause + ")");
    }
}
