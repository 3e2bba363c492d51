package io.troupe.compat;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import mpi.MPI;
import mpi.TroupeInterop;

/**
 * Times an allreduce through {@code mpi.*} and through Troupe's own API, on the same communicator and memory. The two
 * take turns in short batches, so that both meet the same noise; each figure is the median batch.
 */
public final class AllreduceOverhead {
    private static final int WARM_UP_BATCHES = 150;
    private static final int BATCHES = 151;

    private AllreduceOverhead() {}

    public static void main(String[] arguments) throws Exception {
        MPI.Init(arguments);
        Communicator troupe = TroupeInterop.communicator(MPI.COMM_WORLD);
        for (int bytes : new int[] {8 << 10, 1 << 20}) {
            int count = bytes / Double.BYTES;
            double[] sendArray = new double[count];
            double[] receiveArray = new double[count];
            compare(troupe, "array", sendArray, receiveArray, Data.of(sendArray), Data.of(receiveArray));
            DoubleBuffer send = MPI.newDoubleBuffer(count);
            DoubleBuffer receive = MPI.newDoubleBuffer(count);
            compare(troupe, "direct", send, receive, Data.of(send), Data.of(receive));
        }
        MPI.Finalize();
    }

    private static void compare(Communicator troupe, String memory, Object send, Object receive, Data from, Data to)
            throws Exception {
        int count = (int) from.count();
        int calls = from.bytes() < 1 << 20 ? 400 : 8;
        double[] own = new double[WARM_UP_BATCHES + BATCHES];
        double[] translated = own.clone();
        for (int batch = 0; batch < own.length; batch++) {
            own[batch] = micros(calls, () -> troupe.allreduce(from, to, io.troupe.datatypes.Op.SUM));
            translated[batch] =
                    micros(calls, () -> MPI.COMM_WORLD.allReduce(send, receive, count, MPI.DOUBLE, MPI.SUM));
        }
        if (troupe.rank() == 0) {
            System.out.printf(
                    "%-6s %8d bytes: Troupe %8.2f us, mpi.* %8.2f us, ratio %.2f%n",
                    memory, from.bytes(), median(own), median(translated), median(translated) / median(own));
        }
    }

    private static double micros(int calls, Checks.Action call) throws Exception {
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            call.run();
        }
        return (System.nanoTime() - start) / 1e3 / calls;
    }

    private static double median(double[] batches) {
        return Arrays.stream(batches).skip(WARM_UP_BATCHES).sorted().toArray()[BATCHES / 2];
    }
}
