package mpi;

import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** The {@code MODE_} bits that a file is opened with. */
record AccessMode(int bits) {
    boolean has(int mode) {
        return (bits & mode) != 0;
    }

    OpenOption[] options() {
        if (Integer.bitCount(bits & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR)) != 1) {
            throw ErrorClass.AMODE.because(
                    "mode " + bits + " needs exactly one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR");
        }
        if ((has(MPI.MODE_RDONLY) && has(MPI.MODE_CREATE | MPI.MODE_EXCL))
                || (has(MPI.MODE_RDWR) && has(MPI.MODE_SEQUENTIAL))) {
            throw ErrorClass.AMODE.because(
                    "mode " + bits + " creates a read-only file, or reads and writes a sequential one");
        }
        List<OpenOption> options = new ArrayList<>();
        if (!has(MPI.MODE_WRONLY)) options.add(StandardOpenOption.READ);
        if (!has(MPI.MODE_RDONLY)) options.add(StandardOpenOption.WRITE);
        if (has(MPI.MODE_CREATE))
            options.add(has(MPI.MODE_EXCL) ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        if (has(MPI.MODE_APPEND)) options.add(StandardOpenOption.APPEND);
        if (has(MPI.MODE_DELETE_ON_CLOSE)) options.add(StandardOpenOption.DELETE_ON_CLOSE);
        return options.toArray(OpenOption[]::new);
    }

    void requireAllows(boolean writing) {
        if (writing && has(MPI.MODE_RDONLY)) {
            throw ErrorClass.READ_ONLY.because("the file was opened with MODE_RDONLY");
        }
        if (!writing && has(MPI.MODE_WRONLY)) {
            throw ErrorClass.ACCESS.because("the file was opened with MODE_WRONLY");
        }
    }
}
