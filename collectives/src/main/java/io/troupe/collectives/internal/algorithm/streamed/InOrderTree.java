package io.troupe.collectives.internal.algorithm.streamed;

import java.util.ArrayList;
import java.util.List;

/**
 * A member's place in a binary tree that has the members in order from left to right. They are numbered from 1 + {@code
 * shift}, and of any range the one whose number has the most trailing zero bits is on top. So those with odd numbers
 * are leaves, and no member has children both at shift 0 and at shift 1.
 *
 * @param depth 0 at the top
 * @param childrenBefore how many of the children, which are in order, come before this member
 */
record InOrderTree(int depth, int parent, List<Integer> children, int childrenBefore) {
    static final int NOBODY = -1;

    /** The top's parent is {@code above}. */
    static InOrderTree of(List<Integer> members, int member, int shift, int above) {
        int own = members.indexOf(member);
        int first = 0;
        int end = members.size();
        int parent = above;
        int depth = 0;
        for (int top = top(first, end, shift); top != own; top = top(first, end, shift)) {
            parent = members.get(top);
            depth++;
            first = own > top ? top + 1 : first;
            end = own < top ? top : end;
        }
        List<Integer> children = new ArrayList<>();
        if (first < own) {
            children.add(members.get(top(first, own, shift)));
        }
        if (own + 1 < end) {
            children.add(members.get(top(own + 1, end, shift)));
        }
        return new InOrderTree(depth, parent, children, first < own ? 1 : 0);
    }

    static int top(List<Integer> members, int shift) {
        return members.get(top(0, members.size(), shift));
    }

    private static int top(int first, int end, int shift) {
        int lastNumber = end + shift;
        return (lastNumber & -Integer.highestOneBit((first + shift) ^ lastNumber)) - shift - 1;
    }
}
