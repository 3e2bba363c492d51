package io.troupe.samples.heat;

import io.troupe.datatypes.Data;
import io.troupe.datatypes.Op;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** Draws the plate as a PNG, from black for zero to pale yellow for its hottest cell. It needs no display or font. */
final class Picture {
    private static final int PIXELS = 768;
    private static final int COLOURS = 256;
    private static final int COLOURS_IN_A_BAND = 16;
    private static final int[] RAMP = {0x05041a, 0x2c1160, 0x721f81, 0xb5367a, 0xec5a48, 0xfca324, 0xfffbc8};

    private Picture() {}

    /** Collective. Of a large plate, rank 0 collects only about a cell for each pixel. */
    static void draw(Plate plate, double hottest, Path path) {
        int size = plate.block().size();
        int every = Math.max(1, size / PIXELS);
        int side = (size + every - 1) / every;
        double[] samples = new double[side * side];
        plate.forEach((row, column, temperature) -> {
            if (row % every == 0 && column % every == 0 && hottest > 0) {
                samples[row / every * side + column / every] = temperature / hottest;
            }
        });
        plate.ranks().reduce(Data.of(samples), Op.MAX, 0);
        RankZero.does(plate.ranks(), "write " + path, () -> ImageIO.write(render(samples, side), "png", path.toFile()));
    }

    private static BufferedImage render(double[] samples, int side) {
        BufferedImage image = new BufferedImage(PIXELS, PIXELS, BufferedImage.TYPE_BYTE_INDEXED, palette());
        double scale = (side - 1.0) / (PIXELS - 1);
        for (int y = 0; y < PIXELS; y++) {
            for (int x = 0; x < PIXELS; x++) {
                double level = interpolate(samples, side, y * scale, x * scale);
                image.getRaster().setSample(x, y, 0, (int) Math.round(level * (COLOURS - 1)));
            }
        }
        return image;
    }

    private static double interpolate(double[] samples, int side, double y, double x) {
        int row = (int) y;
        int above = row * side;
        int below = Math.min(row + 1, side - 1) * side;
        int left = (int) x;
        int right = Math.min(left + 1, side - 1);
        return between(
                between(samples[above + left], samples[above + right], x % 1),
                between(samples[below + left], samples[below + right], x % 1),
                y % 1);
    }

    /** The ramp, dimmed a little towards the top of each band, so that the bands' edges show as isotherms. */
    private static IndexColorModel palette() {
        byte[] rgb = new byte[3 * COLOURS];
        for (int colour = 0; colour < COLOURS; colour++) {
            double along = (double) colour / COLOURS * (RAMP.length - 1);
            double shade = 1 - 0.2 * (colour % COLOURS_IN_A_BAND) / COLOURS_IN_A_BAND;
            for (int channel = 0; channel < 3; channel++) {
                int shift = 16 - 8 * channel;
                int from = (RAMP[(int) along] >> shift) & 0xFF;
                int to = (RAMP[(int) along + 1] >> shift) & 0xFF;
                rgb[3 * colour + channel] = (byte) Math.round(between(from, to, along % 1) * shade);
            }
        }
        return new IndexColorModel(Byte.SIZE, COLOURS, rgb, 0, false);
    }

    private static double between(double from, double to, double fraction) {
        return from + (to - from) * fraction;
    }
}
