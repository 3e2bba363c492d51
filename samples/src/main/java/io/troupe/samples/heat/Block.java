package io.troupe.samples.heat;

import static io.troupe.datatypes.Datatype.DOUBLE;
import static io.troupe.datatypes.Distribution.BLOCK;

import io.troupe.collectives.Grid;
import io.troupe.datatypes.Data;
import io.troupe.datatypes.Datatype;
import io.troupe.datatypes.Distribution;
import io.troupe.datatypes.Order;
import java.util.List;

/**
 * The rectangle of the plate that a rank owns, as a block darray deals it; the last ranks may get nothing. In memory it
 * is row-major inside a border of ghost cells, which are row and column -1, and those just past the last.
 *
 * @param size the cells along a side of the whole plate
 * @param inPlate its place among all the plate's cells
 */
record Block(int size, int top, int left, int rows, int columns, Datatype inPlate) {
    static Block of(int size, Grid grid, int rank) {
        int[] at = grid.coordinates(rank);
        int top = start(size, grid.length(0), at[0]);
        int left = start(size, grid.length(1), at[1]);
        Datatype inPlate = Datatype.darray(
                rank,
                new long[] {size, size},
                new Distribution[] {BLOCK, BLOCK},
                new int[] {grid.length(0), grid.length(1)},
                Order.C,
                DOUBLE);
        int rows = start(size, grid.length(0), at[0] + 1) - top;
        int columns = start(size, grid.length(1), at[1] + 1) - left;
        return new Block(size, top, left, rows, columns, inPlate);
    }

    private static int start(int size, int parts, int part) {
        return Math.min(size, part * ((size + parts - 1) / parts));
    }

    /** The length of an array that holds it. */
    int length() {
        return (rows + 2) * stride();
    }

    int stride() {
        return columns + 2;
    }

    int index(int row, int column) {
        return (row + 1) * stride() + column + 1;
    }

    /** Its cells, without the ghosts. */
    Data cells(double[] array) {
        return Data.of(array, index(0, 0), 1, Datatype.vector(rows, columns, stride(), DOUBLE));
    }

    /**
     * Its four sides in the order of a grid's neighbours: its own outermost cells if {@code outward} is 0, and the ghosts
     * if it is 1. A side on the plate's edge is empty, so the ghosts there stay cold.
     */
    List<Data> sides(double[] array, int outward) {
        if (rows == 0 || columns == 0) {
            return List.of(Data.EMPTY, Data.EMPTY, Data.EMPTY, Data.EMPTY);
        }
        Datatype column = Datatype.vector(rows, 1, stride(), DOUBLE);
        return List.of(
                Data.of(array, index(-outward, 0), top > 0 ? columns : 0),
                Data.of(array, index(rows - 1 + outward, 0), top + rows < size ? columns : 0),
                Data.of(array, index(0, -outward), left > 0 ? 1 : 0, column),
                Data.of(array, index(0, columns - 1 + outward), left + columns < size ? 1 : 0, column));
    }
}
