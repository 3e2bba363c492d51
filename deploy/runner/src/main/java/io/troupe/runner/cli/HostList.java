package io.troupe.runner.cli;

import io.troupe.samples.UsageException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts given to {@code mpirun}, as {@code HOST}, {@code HOST:SLOTS} or {@code HOST slots=SLOTS}. */
final class HostList {
    private static final Pattern ENTRY = Pattern.compile("(\\S+?)(?::(\\d{1,6})|\\s+slots=(\\d{1,6}))?(?:\\s.*)?");

    private HostList() {}

    /** Counts the slots, and refuses any host but this one. */
    static int localSlots(List<String> entries) throws IOException {
        int slots = 0;
        for (String line : entries) {
            Matcher entry = ENTRY.matcher(line.replaceFirst("#.*", "").strip());
            if (!entry.matches()) {
                continue;
            }
            if (!isThisHost(entry.group(1))) {
                throw new UsageException("mpirun starts ranks on this host only, and " + entry.group(1)
                        + " is another; run 'troupe node' on each host instead");
            }
            String count = entry.group(2) != null ? entry.group(2) : entry.group(3);
            slots += count == null ? 1 : Integer.parseInt(count);
        }
        return slots;
    }

    private static boolean isThisHost(String host) throws IOException {
        try {
            InetAddress address = InetAddress.getByName(host);
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (UnknownHostException e) {
            return false;
        }
    }
}
