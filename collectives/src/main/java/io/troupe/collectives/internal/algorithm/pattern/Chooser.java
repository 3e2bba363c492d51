package io.troupe.collectives.internal.algorithm.pattern;

/**
 * Plans and prices a call by whichever algorithm is quickest for it. An algorithm that is made of others is given one.
 */
public interface Chooser extends Method {
    double cost(CostModel call);
}
