package io.troupe.collectives.internal.algorithm.model;

import io.troupe.collectives.internal.schedule.Block;
import java.util.Arrays;

/**
 * One rank's three spaces. It refuses a block that is out of range or splits a unit, and reading what was never
 * written.
 */
final class Memory {
    private final long unit;
    private final Cell[] input;
    private final Cell[] output;
    private final Cell[] scratch;

    Memory(long unit, Cell[] input, Cell[] output, long scratchBytes) {
        this.unit = unit;
        this.input = input;
        this.output = output;
        this.scratch = new Cell[Math.toIntExact(scratchBytes / unit)];
    }

    Cell[] output() {
        return output;
    }

    Cell[] read(Block block) {
        int start = start(block);
        Cell[] cells = Arrays.copyOfRange(space(block), start, start + (int) (block.bytes() / unit));
        for (Cell cell : cells) {
            Rules.require(cell != null, "reads what was never written", block);
        }
        return cells;
    }

    void write(Block block, Cell[] cells) {
        Rules.require(cells.length * unit == block.bytes(), "is given data of another size", block);
        System.arraycopy(cells, 0, space(block), start(block), cells.length);
    }

    void reduce(Cell[] left, Cell[] right, Block into) {
        Rules.require(left.length == right.length, "has operands of two sizes", into);
        Cell[] result = new Cell[left.length];
        Arrays.setAll(result, i -> left[i].combine(right[i]));
        write(into, result);
    }

    private int start(Block block) {
        long end = block.offset() + block.bytes();
        Rules.require(block.offset() % unit == 0 && end % unit == 0, "splits a unit", block);
        Rules.require(
                0 <= block.offset() && block.offset() <= end && end <= space(block).length * unit,
                "is out of range",
                block);
        return (int) (block.offset() / unit);
    }

    private Cell[] space(Block block) {
        return switch (block.space()) {
            case INPUT -> input;
            case OUTPUT -> output;
            case SCRATCH -> scratch;
        };
    }
}
