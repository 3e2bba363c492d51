package io.troupe.collectives.internal.algorithm.twolevel;

import io.troupe.collectives.internal.algorithm.pattern.CostModel;
import io.troupe.collectives.internal.algorithm.pattern.Method;

/** An algorithm in phases, each a whole collective of its own within a team or among the teams' leaders. */
public interface TwoLevel extends Method {
    double cost(CostModel call);
}
