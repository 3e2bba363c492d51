package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Map;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

final class ReductionChecks extends Checks {
    private static final Datatype INT = MPI.INT;
    private static final Op SUM = MPI.SUM;
    private static final int[] NONE = {};

    private final int[] own = {rank + 1, 1};
    private final int[] total = sumOfFirst(size);

    /** Appends decimal digits, so that the order of the operands shows. */
    static final class Digits extends UserFunction {
        @Override
        public void call(Object in, Object inOut, int count, Datatype type) {
            int[] right = (int[]) inOut;
            for (int i = 0; i < count; i++) {
                right[i] = Integer.parseInt(((int[]) in)[i] + "" + right[i]);
            }
        }
    }

    private static int[] sumOfFirst(int ranks) {
        return ints(ranks * (ranks + 1) / 2, ranks);
    }

    public void reduce() throws MPIException {
        inEveryForm(
                own,
                unset(2),
                rank == 1 ? total : unset(2),
                (s, r) -> world.reduce(s, rank == 1 ? r : null, 2, INT, SUM, 1),
                (s, r) -> world.iReduce(s, r, 2, INT, SUM, 1));
        inEveryForm(
                NONE,
                own,
                rank == 1 ? total : own,
                (s, r) -> world.reduce(r, 2, INT, SUM, 1),
                (s, r) -> world.iReduce(r, 2, INT, SUM, 1));
        int[] both = own.clone();
        world.reduce(both, both, 2, INT, SUM, 0);
        assertThat(both).isEqualTo(rank == 0 ? total : own);
    }

    public void allReduce() throws MPIException {
        inEveryForm(
                own,
                unset(2),
                total,
                (s, r) -> world.allReduce(s, r, 2, INT, SUM),
                (s, r) -> world.iAllReduce(s, r, 2, INT, SUM));
        inEveryForm(
                NONE,
                own,
                total,
                (s, r) -> world.allReduce(r, 2, INT, SUM),
                (s, r) -> world.iAllReduce(r, 2, INT, SUM));
        inEveryForm(
                NONE,
                own,
                total,
                (s, r) -> world.allReduce(null, r, 2, INT, SUM),
                (s, r) -> world.iAllReduce(r, r, 2, INT, SUM));
        world.allReduce(null, null, 0, INT, SUM);
    }

    public void reduceScatter() throws MPIException {
        int[] vector = fill(size, i -> 10 * i + 1);
        int[] share = {size * vector[rank]};
        int[] inPlace = fill(size, i -> i == 0 ? share[0] : vector[i]);
        int[] ones = fill(size, i -> 1);
        inEveryForm(
                vector,
                unset(1),
                share,
                (s, r) -> world.reduceScatter(s, r, ones, INT, SUM),
                (s, r) -> world.iReduceScatter(s, r, ones, INT, SUM));
        inEveryForm(
                NONE,
                vector,
                inPlace,
                (s, r) -> world.reduceScatter(r, ones, INT, SUM),
                (s, r) -> world.iReduceScatter(r, ones, INT, SUM));
        inEveryForm(
                vector,
                unset(1),
                share,
                (s, r) -> world.reduceScatterBlock(s, r, 1, INT, SUM),
                (s, r) -> world.iReduceScatterBlock(s, r, 1, INT, SUM));
        inEveryForm(
                NONE,
                vector,
                inPlace,
                (s, r) -> world.reduceScatterBlock(r, 1, INT, SUM),
                (s, r) -> world.iReduceScatterBlock(r, 1, INT, SUM));
    }

    public void scans() throws MPIException {
        inEveryForm(
                own,
                unset(2),
                sumOfFirst(rank + 1),
                (s, r) -> world.scan(s, r, 2, INT, SUM),
                (s, r) -> world.iScan(s, r, 2, INT, SUM));
        inEveryForm(
                NONE,
                own,
                sumOfFirst(rank + 1),
                (s, r) -> world.scan(r, 2, INT, SUM),
                (s, r) -> world.iScan(r, 2, INT, SUM));
        inEveryForm(
                own,
                unset(2),
                rank == 0 ? unset(2) : sumOfFirst(rank),
                (s, r) -> world.exScan(s, r, 2, INT, SUM),
                (s, r) -> world.iExScan(s, r, 2, INT, SUM));
        inEveryForm(
                NONE,
                own,
                rank == 0 ? own : sumOfFirst(rank),
                (s, r) -> world.exScan(r, 2, INT, SUM),
                (s, r) -> world.iExScan(r, 2, INT, SUM));
    }

    public void predefinedOps() throws MPIException {
        Map<Op, Integer> results = Map.of(
                MPI.MAX, 6, MPI.MIN, 3, SUM, 9, MPI.PROD, 18, MPI.LAND, 1, MPI.LOR, 1, MPI.LXOR, 0, MPI.BAND, 2,
                MPI.BOR, 7, MPI.BXOR, 5);
        for (Map.Entry<Op, Integer> result : results.entrySet()) {
            int[] inOut = {3};
            Comm.reduceLocal(ints(6), inOut, 1, INT, result.getKey());
            assertThat(inOut).containsExactly(result.getValue());
            assertThat(result.getKey().isCommutative()).isTrue();
        }
    }

    public void bytesAndBooleansAreUnsigned() throws MPIException {
        byte[] bytes = {(byte) (rank == 0 ? 200 : 100)};
        world.allReduce(bytes, 1, MPI.BYTE, MPI.MAX);
        assertThat(bytes).containsExactly(200);
        boolean[] flags = {rank == 0, true, false};
        world.allReduce(flags, 3, MPI.BOOLEAN, MPI.BAND);
        assertThat(flags).containsExactly(false, true, false);
        ByteBuffer raw = MPI.newByteBuffer(1).put((byte) 1);
        world.allReduce(raw, 1, MPI.BOOLEAN, SUM);
        assertThat(raw.get(0)).isEqualTo((byte) size);
    }

    public void opsThatDoNotApply() throws MPIException {
        Datatype derived = committed(Datatype.createContiguous(2, INT));
        fails(MPI.ERR_OP, () -> world.allReduce(own, 1, derived, SUM));
        fails(MPI.ERR_OP, () -> world.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
        fails(MPI.ERR_OP, () -> world.allReduce(own, 1, INT, MPI.MINLOC));
        fails(MPI.ERR_OP, () -> world.allReduce(own, 1, INT, MPI.REPLACE));
        fails(MPI.ERR_OP, SUM::free);
        fails(MPI.ERR_COUNT, () -> world.reduceScatter(own, fill(size, i -> -1), INT, SUM));
    }

    public void aUserOpSeesRankOrderAndSurvivesItsFree() throws MPIException {
        Op digits = new Op(new Digits(), false);
        assertThat(digits.isNull() && !digits.isCommutative()).isTrue();
        int[] expected = size == 2 ? ints(12, 11) : ints(123, 111);
        inEveryForm(
                own,
                unset(2),
                expected,
                (s, r) -> world.allReduce(s, r, 2, INT, digits),
                (s, r) -> world.iAllReduce(s, r, 2, INT, digits));
        assertThat(digits.isNull()).isFalse();
        IntBuffer result = direct(own);
        Request pending = world.iAllReduce(result, 2, INT, digits);
        digits.free();
        pending.waitFor();
        assertThat(contents(result)).isEqualTo(expected);
        fails(MPI.ERR_OP, () -> world.allReduce(own, 2, INT, digits));
    }

    public void aUserOpSeesTheWholeSpan() throws MPIException {
        Datatype shifted = committed(Datatype.createIndexed(ints(1, 1), ints(1, 3), INT));
        Op sum = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                        assertThat(type).isSameAs(shifted);
                        for (int item = 0; item < count; item++) {
                            for (int at : ints(12 * item + 4, 12 * item + 12)) {
                                inOut.putInt(at, in.getInt(at) + inOut.getInt(at));
                            }
                        }
                    }
                },
                true);
        int[] data = fill(7, i -> i + 1);
        world.allReduce(data, 2, shifted, sum);
        assertThat(data).containsExactly(1, 2 * size, 3, 4 * size, 5 * size, 6, 7 * size);
    }

    public void aUserOpOnBooleansGetsArrays() throws MPIException {
        Op or = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        ((boolean[]) inOut)[0] |= ((boolean[]) in)[0];
                    }
                },
                true);
        boolean[] flag = {rank == 0};
        world.allReduce(flag, 1, MPI.BOOLEAN, or);
        assertThat(flag).containsExactly(true);
    }

    public void userFunctionDefaults() throws MPIException {
        ByteBuffer inOut = MPI.newByteBuffer(4).putInt(2);
        new Digits().call(MPI.newByteBuffer(4).putInt(1), inOut, 1, INT);
        assertThat(inOut.getInt(0)).isEqualTo(12);
        UserFunction empty = new UserFunction() {};
        assertThatThrownBy(() -> empty.call(own, own, 1, INT)).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> Comm.reduceLocal(own, unset(2), 1, INT, new Op(empty, true)))
                .isInstanceOf(UnsupportedOperationException.class);
    }
}
