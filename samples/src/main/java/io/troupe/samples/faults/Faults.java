package io.troupe.samples.faults;

import com.typesafe.config.ConfigFactory;
import io.troupe.collectives.Communicator;
import io.troupe.collectives.Troupe;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.TroupeException;
import io.troupe.samples.Arguments;
import io.troupe.samples.CheckFailedException;
import io.troupe.samples.UsageException;
import java.io.IOException;
import java.util.Properties;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Provokes one fault on the last rank, to show what Troupe makes of it. */
@Command(name = "faults", description = "Provokes a fault on the last rank, and shows what Troupe says.")
public final class Faults {
    private static final int STEPS = 10;
    private static final int STEP_OF_FAULT = 3;
    private static final long LATE_MILLIS = 3000;

    enum Fault {
        KILL,
        FREEZE,
        MISMATCH,
        DEADLOCK,
        STRAGGLER,
        RECOVER
    }

    @Parameters(
            paramLabel = "kill|freeze|mismatch|deadlock|straggler|recover",
            description = "Give recover --keep-going.")
    private Fault fault = Fault.KILL;

    private Faults() {}

    /** The first four faults end in an exception. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Fault fault = Arguments.parse(new Faults(), args).fault;
        // Short limits, unless the user has set others.
        Properties settings = System.getProperties();
        settings.putIfAbsent("troupe.stall-warning", "2s");
        if (fault == Fault.FREEZE) {
            settings.putIfAbsent("troupe.unreachable-timeout", "6s");
        } else if (fault == Fault.DEADLOCK) {
            settings.putIfAbsent("troupe.call-timeout", "4s");
        }
        ConfigFactory.invalidateCaches();
        try (Communicator world = Troupe.init()) {
            if (world.size() < 2) {
                throw new UsageException("faults needs 2 ranks or more");
            }
            if (fault == Fault.RECOVER) {
                recover(world);
            } else {
                count(world, fault);
            }
        }
    }

    private static void recover(Communicator world) throws IOException, InterruptedException {
        try {
            count(world, Fault.KILL);
        } catch (TroupeException loss) {
            System.out.println("Rank " + world.rank() + ": " + loss.getMessage());
            world.revoke();
        }
        try (Communicator survivors = world.shrink()) {
            if (survivors.size() != world.size() - 1) {
                throw new CheckFailedException(survivors.size() + " of " + world.size() + " ranks are left");
            }
            for (int step = 0; step < STEPS; step++) {
                addUp(survivors);
            }
            if (survivors.agree(true) && survivors.rank() == 0) {
                System.out.println("Went on with " + survivors.size() + " of " + world.size() + " ranks");
                System.out.println("VERIFIED");
            }
        }
    }

    private static void count(Communicator world, Fault fault) throws IOException, InterruptedException {
        for (int step = 0; step < STEPS; step++) {
            if (step == STEP_OF_FAULT && world.rank() == world.size() - 1) {
                provoke(world, fault);
            }
            addUp(world);
        }
        if (world.rank() == 0) {
            System.out.println("VERIFIED");
        }
    }

    private static void provoke(Communicator world, Fault fault) throws IOException, InterruptedException {
        switch (fault) {
            case KILL, RECOVER -> signalSelf("KILL");
            case FREEZE -> signalSelf("STOP");
            case MISMATCH -> world.allreduce(new long[1], Op.MAX);
            case DEADLOCK -> world.receive(Data.of(new long[1]), 0, 0);
            case STRAGGLER -> Thread.sleep(LATE_MILLIS);
        }
    }

    private static void signalSelf(String signal) throws IOException, InterruptedException {
        new ProcessBuilder(
                        "sh",
                        "-c",
                        "kill -" + signal + " " + ProcessHandle.current().pid())
                .start()
                .waitFor();
    }

    private static void addUp(Communicator ranks) {
        long[] sum = {ranks.rank() + 1L};
        ranks.allreduce(sum, Op.SUM);
        if (sum[0] != ranks.size() * (ranks.size() + 1L) / 2) {
            throw new CheckFailedException("the sum over " + ranks.size() + " ranks is " + sum[0]);
        }
    }
}
