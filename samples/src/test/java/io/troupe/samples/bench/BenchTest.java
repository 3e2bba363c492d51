package io.troupe.samples.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.troupe.samples.CheckFailedException;
import io.troupe.samples.SharedCluster;
import io.troupe.samples.UsageException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BenchTest {
    private static List<String> bench(int ranks, Stream<String> args) {
        Bench bench = Bench.parse(Stream.concat(Stream.of("--warm-up=0.01", "--batch=0.001"), args)
                .toArray(String[]::new));
        return SharedCluster.linesOf(ranks, bench::run);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void everyBenchmarkPassesItsCheckAndPrintsOneRow(int ranks) {
        List<Cell> cells = Arrays.stream(Benchmark.values())
                .filter(b -> b.leastRanks() <= ranks)
                .map(b -> new Cell(b, b.hasFixedSize() ? b.standardBytes().get(0) : 10_000))
                .toList();

        List<String> rows = bench(ranks, cells.stream().map(Cell::toString));

        assertThat(rows)
                .zipSatisfy(
                        cells,
                        (row, cell) -> assertThat(row)
                                .matches(cell.benchmark() + "," + ranks + "," + cell.bytes() + ",\\d+\\.\\d\\d"));
    }

    @Test
    void aMixedWorkloadMayComeFirst() {
        assertThat(bench(3, Stream.of("--mixed", "allreduce:0", "alltoall:8"))).hasSize(2);
    }

    @Test
    void aCallThatDoesNothingFailsItsCheck() {
        Operands arrays = new Operands(Cell.parse("bcast:16"), 1, 1, 1);
        arrays.in.pack(arrays.out, 0);

        assertThatThrownBy(arrays.expecting(i -> Operands.value(1, i), () -> {}).check()::run)
                .isInstanceOf(CheckFailedException.class)
                .hasMessage("bench: bcast:16 left NaN in element 0 on rank 1, not 1022.0");
    }

    @Test
    void theStandardSetLeavesOutWhatNeedsMoreRanks() {
        assertThat(Cell.standard(2)).startsWith(Cell.parse("pingpong:8")).contains(Cell.parse("allreduce:33554432"));
        assertThat(Cell.standard(1)).startsWith(Cell.parse("barrier:0"));
        assertThatThrownBy(() -> bench(1, Stream.of("pingpong:8"))).hasMessageContaining("needs 2 ranks, not 1");
    }

    @Test
    void arraysThatCannotBeMadeAreRefused() {
        Cell cell = Cell.parse("alltoall:1073741824");

        assertThatThrownBy(() -> new Operands(cell, 0, 16, 16))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("an array of 2147483648 doubles");
    }

    @ParameterizedTest
    @CsvSource({
        "allreduce, a cell is NAME:BYTES",
        "allreduce:-8, a cell is NAME:BYTES",
        "allreduce:8k, a cell is NAME:BYTES",
        "allreduse:8, no cell is named 'allreduse'",
        "allreduce:12, a multiple of 8",
        "allreduce:99999999999999999999999, the limit is 1073741824",
        "barrier:8, give barrier:0",
        "--warm-up=NaN, --warm-up must be from",
        "--batch=0, --batch must be from",
    })
    void aBadArgumentIsNamed(String argument, String message) {
        assertThatThrownBy(() -> Bench.parse(argument))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}
