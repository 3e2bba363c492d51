package io.troupe.samples.heat;

/** The plate at step 0: hot discs set out like a sunflower's seeds, and growing outwards, on a cold ground. */
final class Embers {
    static final double TEMPERATURE = 1;

    private static final int DISCS = 144;
    private static final double GOLDEN_ANGLE = StrictMath.PI * (3 - StrictMath.sqrt(5));

    private Embers() {}

    /** It uses StrictMath, so that every rank on every JVM draws the same cells. */
    static void scatter(Plate plate) {
        int size = plate.block().size();
        for (int disc = 1; disc <= DISCS; disc++) {
            double outward = StrictMath.sqrt((double) disc / DISCS);
            double y = 0.5 + 0.42 * outward * StrictMath.sin(disc * GOLDEN_ANGLE);
            double x = 0.5 + 0.42 * outward * StrictMath.cos(disc * GOLDEN_ANGLE);
            // Every third spiral is heavier, and at least a cell wide however small the plate.
            double radius = (0.005 + 0.013 * outward) * (disc % 3 == 0 ? 1.4 : 1);
            heat(plate, y * size, x * size, Math.max(0.5, radius * size));
        }
    }

    private static void heat(Plate plate, double y, double x, double radius) {
        Block block = plate.block();
        int lastRow = Math.min(block.top() + block.rows() - 1, (int) (y + radius));
        int lastColumn = Math.min(block.left() + block.columns() - 1, (int) (x + radius));
        for (int row = Math.max(block.top(), (int) (y - radius)); row <= lastRow; row++) {
            for (int column = Math.max(block.left(), (int) (x - radius)); column <= lastColumn; column++) {
                double dy = row + 0.5 - y;
                double dx = column + 0.5 - x;
                if (dy * dy + dx * dx <= radius * radius) {
                    plate.set(row, column, TEMPERATURE);
                }
            }
        }
    }
}
