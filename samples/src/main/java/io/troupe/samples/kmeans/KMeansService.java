package io.troupe.samples.kmeans;

import akka.actor.Address;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.samples.Arguments;
import java.security.Security;
import java.util.List;

/** An ordinary Akka Cluster service that uses Troupe among its own nodes. See {@link Trainer} for the collectives. */
public final class KMeansService {
    private KMeansService() {}

    /** Serves until the JVM is told to stop. A node that the cluster downs ends with an exception, to be restarted. */
    public static void main(String[] args) {
        ServiceOptions options = Arguments.parse(new ServiceOptions(), args);
        tuneJdk();
        Config config = options.toConfig(ConfigFactory.empty());
        List<Address> seeds = config.getStringList("kmeans.seeds").stream()
                .map(ServiceNode::parseSeed)
                .toList();
        if (seeds.isEmpty()) {
            try (Communicator job = Troupe.init()) {
                Demonstration.run(job, options, System.out::println);
            }
            return;
        }
        ServiceNode node = ServiceNode.start(config);
        node.join(seeds);
        System.out.println("kmeans-service is listening at " + node.uri());
        if (node.awaitDowned()) {
            throw new IllegalStateException("the cluster has downed this node");
        }
    }

    private static void tuneJdk() {
        // A restarted node keeps its name but not its address.
        Security.setProperty("networkaddress.cache.ttl", "2");
        Security.setProperty("networkaddress.cache.negative.ttl", "1");
        // Slow clients may not hold the server's threads, in seconds, nor pile up.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
        System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "256");
    }
}
