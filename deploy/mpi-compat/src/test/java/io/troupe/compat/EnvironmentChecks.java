package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.collectives.Communicator;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.Count;
import mpi.Freeable;
import mpi.Info;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.TroupeInterop;
import mpi.Version;

final class EnvironmentChecks extends Checks {
    public void library() throws Exception {
        Version version = MPI.getVersion();
        assertThat(ints(version.getVersion(), version.getSubVersion())).containsExactly(3, 1);
        assertThat(MPI.getLibVersion()).startsWith("Troupe");
        assertThat(MPI.getProcessorName()).isNotBlank();
        assertThat(new MPI()).isNotNull();
        fails(0, () -> MPI.Init(new String[0]));
        double start = MPI.wtime();
        MPI.pControl(1, null);
        eventually(() -> MPI.wtime() > start);
        assertThat(MPI.wtick()).isBetween(1e-12, 1e-3);
    }

    public void threads() throws Exception {
        assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_MULTIPLE);
        assertThat(MPI.isThreadMain()).isTrue();
        FutureTask<Boolean> other = new FutureTask<>(() -> {
            world.sSend(null, 0, MPI.INT, next, 0);
            return MPI.isThreadMain();
        });
        new Thread(other).start();
        world.recv(null, 0, MPI.INT, previous, 0);
        assertThat(other.get()).isFalse();
    }

    public void newBuffers() {
        List<Buffer> made = List.of(
                MPI.newByteBuffer(3),
                MPI.newCharBuffer(3),
                MPI.newShortBuffer(3),
                MPI.newIntBuffer(3),
                MPI.newLongBuffer(3),
                MPI.newFloatBuffer(3),
                MPI.newDoubleBuffer(3));
        assertThat(made).allMatch(buffer -> buffer.isDirect() && buffer.capacity() == 3);
        assertThat(List.of(
                        MPI.newByteBuffer(1).order(),
                        MPI.newDoubleBuffer(1).order(),
                        MPI.slice(ByteBuffer.allocate(2), 1).order()))
                .containsOnly(ByteOrder.nativeOrder());
    }

    public void slices() {
        assertThat(MPI.slice(new byte[] {1, 2}, 1).get(0)).isEqualTo((byte) 2);
        assertThat(MPI.slice(new char[] {1, 2}, 1).get(0)).isEqualTo((char) 2);
        assertThat(MPI.slice(new short[] {1, 2}, 1).get(0)).isEqualTo((short) 2);
        assertThat(MPI.slice(new int[] {1, 2}, 1).get(0)).isEqualTo(2);
        assertThat(MPI.slice(new long[] {1, 2}, 1).get(0)).isEqualTo(2);
        assertThat(MPI.slice(new float[] {1, 2}, 1).get(0)).isEqualTo(2);
        assertThat(MPI.slice(new double[] {1, 2}, 1).get(0)).isEqualTo(2);
        List<Buffer> tails = List.of(
                MPI.slice(MPI.newCharBuffer(5), 2),
                MPI.slice(MPI.newShortBuffer(5), 2),
                MPI.slice(MPI.newLongBuffer(5), 2),
                MPI.slice(MPI.newFloatBuffer(5), 2),
                MPI.slice(MPI.newDoubleBuffer(5), 2));
        assertThat(tails).allMatch(tail -> tail.capacity() == 3);
        IntBuffer whole = direct(1, 2, 3).limit(1);
        assertThat(contents(MPI.slice(whole, 2))).containsExactly(3);
        assertThat(ints(whole.position(), whole.limit())).containsExactly(2, 3);
    }

    public void info() throws MPIException {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        info.set("b", "3");
        Info copy = info.dup();
        info.delete("b");
        assertThat(List.of(
                        copy.getKey(0),
                        copy.getKey(1),
                        copy.get("b"),
                        info.clone().get("a")))
                .containsExactly("b", "a", "3", "2");
        assertThat(info.size()).isEqualTo(1);
        assertThat(info.get("b")).isNull();
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
        fails(MPI.ERR_INFO_KEY, () -> info.set("k".repeat(MPI.MAX_INFO_KEY), "v"));
        fails(MPI.ERR_INFO_VALUE, () -> info.set("k", ""));
        fails(MPI.ERR_INFO_KEY, () -> info.getKey(1));
        assertThat(info.isNull()).isFalse();
        info.free();
        assertThat(info.isNull() && MPI.INFO_NULL.isNull()).isTrue();
        fails(MPI.ERR_INFO, info::size);
        Freeable freeable = copy;
        freeable.free();
        assertThat(copy.isNull()).isTrue();
        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo(String.valueOf(size));
        assertThat(MPI.INFO_ENV.get("argv")).isEqualTo("one two");
    }

    public void predefinedAttributes() throws MPIException {
        assertThat(world.getAttr(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
        assertThat(world.getAttr(MPI.HOST)).isEqualTo(MPI.PROC_NULL);
        assertThat(world.getAttr(MPI.IO)).isEqualTo(MPI.ANY_SOURCE);
        assertThat(world.getAttr(MPI.WTIME_IS_GLOBAL)).isEqualTo(false);
        assertThat(world.getAttr(MPI.APPNUM)).isEqualTo(0);
        assertThat(world.getAttr(MPI.LASTUSEDCODE)).isEqualTo(MPI.ERR_LASTCODE);
        assertThat(world.getAttr(MPI.UNIVERSE_SIZE)).isEqualTo(size);
        fails(MPI.ERR_OTHER, () -> world.setAttr(MPI.TAG_UB, 1));
        fails(MPI.ERR_KEYVAL, () -> world.getAttr(MPI.KEYVAL_INVALID));
    }

    public void exceptions() throws MPIException {
        IOException cause = new IOException();
        assertThat(new MPIException("why")).hasMessage("why");
        assertThat(new MPIException(cause)).hasCause(cause);
        world.callErrhandler(MPI.ERR_OTHER);
        assertThatThrownBy(() -> world.send(null, 0, MPI.INT, 0, -3)).hasMessage("MPI_ERR_TAG: tag -3 is negative");
        assertThatThrownBy(() -> world.spawn("java", null, 1, MPI.INFO_NULL, 0, null))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("spawn is not supported");
        fails(MPI.ERR_UNSUPPORTED_OPERATION, () -> world.spawnMultiple(null, null, null, null, 0, null));
        assertThat(Intercomm.getParent().isNull()).isTrue();
    }

    public void counts() {
        Count count = new Count(1);
        count.setCount(1L << 40);
        assertThat(count.getCount()).isEqualTo(1L << 40);
        assertThat(count.equals(new Count(1L << 40))).isTrue();
        assertThat(count.compareTo(new Count(2))).isPositive();
    }

    public void nativeCommunicator() throws MPIException {
        int[] sum = {1};
        if (rank == 0) {
            world.allReduce(sum, 1, MPI.INT, MPI.SUM);
        } else {
            Communicator troupe = TroupeInterop.communicator(MPI.COMM_WORLD);
            troupe.allreduce(sum, io.troupe.datatypes.Op.SUM);
        }
        assertThat(sum).containsExactly(size);
    }
}
