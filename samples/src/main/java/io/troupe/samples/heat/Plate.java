package io.troupe.samples.heat;

import io.troupe.collectives.Communicator;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import io.troupe.runtime.PersistentRequest;
import io.troupe.samples.UsageException;

/**
 * One rank's part of the plate. In a step each cell becomes the mean of itself and its four neighbours, and all beyond
 * the edge is at zero. A cell's sum has the same order on any rank, so the result has the same bits on any number.
 */
final class Plate implements AutoCloseable {
    /** Temperatures, and the prepared exchange that fills their ghosts. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Layer(double[] cells, PersistentRequest halo) {}

    /** Is shown a cell, by its place in the whole plate. */
    interface CellVisitor {
        void cell(int row, int column, double temperature);
    }

    private final Communicator ranks;
    private final Block block;
    private Layer now;
    private Layer next;
    private long step;

    /** Collective, on a communicator with a two-dimensional grid. */
    Plate(Communicator ranks, Block block) {
        this.ranks = ranks;
        this.block = block;
        requireMemory();
        this.now = newLayer();
        this.next = newLayer();
    }

    private void requireMemory() {
        long[] most = {2L * Double.BYTES * block.length(), -Runtime.getRuntime().maxMemory()};
        ranks.allreduce(most, Op.MAX);
        long heap = -most[1];
        if (most[0] > heap / 3 * 2) {
            throw new UsageException("heat: --size %d needs %d MiB on a rank, over two thirds of its heap of %d MiB"
                    .formatted(block.size(), most[0] >> 20, heap >> 20));
        }
    }

    private Layer newLayer() {
        double[] cells = new double[block.length()];
        return new Layer(cells, ranks.persistent().neighborAlltoallv(block.sides(cells, 0), block.sides(cells, 1)));
    }

    /** Collective. The inner cells need no ghosts, so they are computed while those travel. */
    void advance() {
        int rows = block.rows();
        int columns = block.columns();
        now.halo().start();
        relax(1, rows - 1, 1, columns - 1);
        now.halo().await();
        if (rows > 0 && columns > 0) {
            relax(0, 1, 0, columns);
            relax(rows - 1, rows, 0, columns);
            relax(0, rows, 0, 1);
            relax(0, rows, columns - 1, columns);
        }
        Layer old = now;
        now = next;
        next = old;
        step++;
    }

    private void relax(int fromRow, int toRow, int fromColumn, int toColumn) {
        double[] in = now.cells();
        double[] out = next.cells();
        int stride = block.stride();
        for (int row = fromRow; row < toRow; row++) {
            int end = block.index(row, toColumn);
            for (int i = block.index(row, fromColumn); i < end; i++) {
                out[i] = (in[i] + in[i - stride] + in[i + stride] + in[i - 1] + in[i + 1]) * 0.2;
            }
        }
    }

    /** Collective. */
    double hottest() {
        double[] hottest = {0};
        forEach((row, column, temperature) -> hottest[0] = Math.max(hottest[0], temperature));
        ranks.allreduce(hottest, Op.MAX);
        return hottest[0];
    }

    /** Visits this rank's cells. */
    void forEach(CellVisitor visitor) {
        for (int row = 0; row < block.rows(); row++) {
            for (int column = 0; column < block.columns(); column++) {
                visitor.cell(block.top() + row, block.left() + column, now.cells()[block.index(row, column)]);
            }
        }
    }

    /** Sets one of this rank's cells, by its place in the whole plate. */
    void set(int row, int column, double temperature) {
        now.cells()[block.index(row - block.top(), column - block.left())] = temperature;
    }

    /** This rank's cells, until the next step. */
    Data cells() {
        return block.cells(now.cells());
    }

    Communicator ranks() {
        return ranks;
    }

    Block block() {
        return block;
    }

    long step() {
        return step;
    }

    void setStep(long step) {
        this.step = step;
    }

    @Override
    public void close() {
        now.halo().close();
        next.halo().close();
    }
}
