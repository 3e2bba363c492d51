package io.troupe.runtime.internal.cluster.launch;

import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The address at which other machines can most likely reach this one. */
final class HostAddress {
    private HostAddress() {}

    /** That of its name, unless that is loopback; then that of its first interface, and loopback if it has no other. */
    static String ofMachine() {
        try {
            InetAddress named = InetAddress.getLocalHost();
            if (isRoutable(named) && NetworkInterface.getByInetAddress(named) != null) {
                return text(named);
            }
        } catch (UnknownHostException | SocketException unnamed) {
            // The interfaces need no name.
        }
        try {
            List<InetAddress> addresses = new ArrayList<>();
            for (NetworkInterface each : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList()) {
                if (each.isUp()) {
                    each.inetAddresses().filter(HostAddress::isRoutable).forEach(addresses::add);
                }
            }
            addresses.sort(Comparator.comparing(address -> !(address instanceof Inet4Address)));
            return addresses.isEmpty() ? NodeSystems.LOOPBACK : text(addresses.get(0));
        } catch (SocketException noInterfaces) {
            return NodeSystems.LOOPBACK;
        }
    }

    /** The one that the routing table picks for the seed, if its name resolves yet. Nothing is sent. */
    static String towards(Seed seed) {
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(new InetSocketAddress(seed.host(), seed.port()));
            InetAddress local = socket.getLocalAddress();
            return local.isAnyLocalAddress() ? ofMachine() : text(local);
        } catch (SocketException noRoute) {
            return ofMachine();
        }
    }

    private static boolean isRoutable(InetAddress address) {
        return !address.isLoopbackAddress() && !address.isLinkLocalAddress();
    }

    static String text(InetAddress address) {
        return address instanceof Inet4Address
                ? address.getHostAddress()
                : "[" + address.getHostAddress().replaceFirst("%.*", "") + "]";
    }
}
