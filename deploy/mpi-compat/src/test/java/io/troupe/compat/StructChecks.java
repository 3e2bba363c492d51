package io.troupe.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import mpi.Comm;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShortInt;
import mpi.Struct;

final class StructChecks extends Checks {
    /** One of every kind of field, and then two of each. */
    private static final class Everything extends Struct {
        final int[] one = {
            addByte(),
            addDouble(),
            addInt(),
            addChar(),
            addShort(),
            addLong(),
            addFloat(),
            addStruct(MPI.int2),
            addData(MPI.LONG)
        };
        final int[] two = {
            addByte(2),
            addDouble(2),
            addInt(2),
            addChar(2),
            addShort(2),
            addLong(2),
            addFloat(2),
            addStruct(MPI.int2, 2),
            addData(MPI.LONG, 2)
        };

        Everything() throws MPIException {}

        @Override
        protected View newData() {
            return new View();
        }

        final class View extends Struct.Data {
            void write(int value) throws MPIException {
                putByte(one[0], (byte) value);
                putDouble(one[1], value);
                putInt(one[2], value);
                putChar(one[3], (char) value);
                putShort(one[4], (short) value);
                putLong(one[5], value);
                putFloat(one[6], (float) value);
                this.<Int2, Int2.Data>getData(MPI.int2, one[7]).putIndex(value);
                getBuffer(MPI.LONG, one[8]).putLong(0, value);
                putByte(two[0], 1, (byte) value);
                putDouble(two[1], 1, value);
                putInt(two[2], 1, value);
                putChar(two[3], 1, (char) value);
                putShort(two[4], 1, (short) value);
                putLong(two[5], 1, value);
                putFloat(two[6], 1, (float) value);
                this.<Int2, Int2.Data>getData(MPI.int2, two[7], 1).putValue(value);
                getBuffer(MPI.LONG, two[8], 1).putLong(0, value);
            }

            double[] read() {
                return new double[] {
                    getByte(one[0]), getDouble(one[1]), getInt(one[2]), getChar(one[3]), getShort(one[4]),
                            (double) getLong(one[5]), getFloat(one[6]), getInt(one[7], 1), (double) getLong(one[8]),
                    getByte(two[0], 1), getDouble(two[1], 1), getInt(two[2], 1), getChar(two[3], 1),
                            getShort(two[4], 1), (double) getLong(two[5], 1), getFloat(two[6], 1), getInt(two[7], 2),
                            (double) getLong(two[8], 1)
                };
            }
        }
    }

    public void layout() throws MPIException {
        Everything struct = new Everything();
        assertThat(struct.one).containsExactly(0, 1, 9, 13, 15, 17, 25, 29, 37);
        assertThat(struct.two).containsExactly(45, 47, 63, 71, 75, 79, 95, 103, 119);
        assertThatThrownBy(() -> struct.setOffset(3)).isInstanceOf(IllegalArgumentException.class);
        assertThat(struct.setOffset(140).addByte()).isEqualTo(140);
        assertThat(struct.getExtent()).isEqualTo(144);
        assertThatThrownBy(struct::addByte).isInstanceOf(AssertionError.class);
    }

    public void recordsTravel() throws MPIException {
        Everything struct = new Everything();
        ByteBuffer sent = MPI.newByteBuffer(2 * struct.getExtent());
        struct.<Everything.View>getData(sent).write(1);
        Everything.View second = struct.getData(sent, 1);
        second.write(10 + rank);
        assertThat(second.getBuffer().get(0)).isEqualTo((byte) (10 + rank));
        byte[] received = new byte[sent.capacity()];
        world.sendRecv(sent, 2, struct.getType(), next, 0, received, 2, struct.getType(), previous, 0);
        assertThat(struct.<Everything.View>getData(received).read()).containsOnly(1);
        assertThat(struct.<Everything.View>getData(received, 1).read()).containsOnly(10 + previous);
    }

    public void pairs() throws MPIException {
        assertThat(ints(
                        MPI.int2.getExtent(),
                        MPI.shortInt.getExtent(),
                        MPI.floatInt.getExtent(),
                        MPI.longInt.getExtent(),
                        MPI.doubleInt.getExtent()))
                .containsExactly(8, 8, 8, 16, 16);
        byte[] memory = new byte[32];
        Int2.Data ints = MPI.int2.getData(memory, 1);
        ints.putValue(rank);
        ints.putIndex(100 + rank);
        world.allReduce(memory, 2, MPI.INT2, MPI.MAXLOC);
        assertThat(ints(ints.getValue(), ints.getIndex())).containsExactly(last, 100 + last);
        ShortInt.Data shorts = MPI.shortInt.getData(memory, 1);
        shorts.putValue((short) -rank);
        shorts.putIndex(rank);
        world.allReduce(memory, 2, MPI.SHORT_INT, MPI.MINLOC);
        assertThat(ints(shorts.getValue(), shorts.getIndex())).containsExactly(-last, last);
        FloatInt.Data floats = MPI.floatInt.getData(memory, 1);
        floats.putValue(1.5f);
        floats.putIndex(size - rank);
        world.allReduce(memory, 2, MPI.FLOAT_INT, MPI.MAXLOC);
        assertThat(List.<Number>of(floats.getValue(), floats.getIndex())).containsExactly(1.5f, 1);
        LongInt.Data longs = MPI.longInt.getData(memory, 1);
        longs.putValue((long) rank << 40);
        longs.putIndex(rank);
        world.allReduce(memory, 2, MPI.LONG_INT, MPI.MAXLOC);
        assertThat(List.<Number>of(longs.getValue(), longs.getIndex())).containsExactly((long) last << 40, last);
        DoubleInt.Data doubles = MPI.doubleInt.getData(memory, 1);
        doubles.putValue(rank + 0.5);
        doubles.putIndex(7 + rank);
        world.allReduce(memory, 2, MPI.DOUBLE_INT, MPI.MINLOC);
        assertThat(List.<Number>of(doubles.getValue(), doubles.getIndex())).containsExactly(0.5, 7);
    }

    public void pairViewsCanBeMadeDirectly() {
        List<Object> views = List.of(
                MPI.int2.new Data(),
                MPI.shortInt.new Data(),
                MPI.floatInt.new Data(),
                MPI.longInt.new Data(),
                MPI.doubleInt.new Data());
        assertThat(views).hasOnlyElementsOfType(Struct.Data.class);
    }

    public void doubleComplex() throws MPIException {
        double[] numbers = {1, 2, 0, 0};
        DoubleComplex.get(numbers, 1).putReal(3);
        DoubleComplex.get(DoubleBuffer.wrap(numbers), 1).putImag(4);
        ByteBuffer sums = MPI.newByteBuffer(32);
        world.allReduce(numbers, sums, 2, MPI.DOUBLE_COMPLEX, MPI.SUM);
        assertThat(new double[] {
                    DoubleComplex.get(sums).getImag(),
                    DoubleComplex.get(sums, 1).getReal()
                })
                .containsExactly(2 * size, 3 * size);
        assertThat(DoubleComplex.get(DoubleComplex.get(numbers, 1).getBuffer()).getImag())
                .isEqualTo(4);
        assertThat(DoubleComplex.get(numbers).getReal()).isEqualTo(1);
    }

    public void floatComplex() throws MPIException {
        float[] numbers = {0, 1, 0, 0};
        FloatComplex.get(numbers, 1).putReal(2);
        FloatComplex.get(FloatBuffer.wrap(numbers), 1).putImag(3);
        ByteBuffer products = MPI.newByteBuffer(16);
        FloatComplex.get(products).putImag(1);
        FloatComplex.get(products, 1).putReal(2);
        Comm.reduceLocal(numbers, products, 2, MPI.FLOAT_COMPLEX, MPI.PROD);
        assertThat(new float[] {
                    FloatComplex.get(products).getReal(),
                    FloatComplex.get(products, 1).getImag()
                })
                .containsExactly(-1, 6);
        assertThat(FloatComplex.get(FloatComplex.get(numbers, 1).getBuffer()).getReal())
                .isEqualTo(2);
        assertThat(FloatComplex.get(numbers).getImag()).isEqualTo(1);
    }
}
