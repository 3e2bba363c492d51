package mpi;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;

/** The error classes of file calls. */
final class FileErrors {
    private FileErrors() {}

    static ErrorClass classOf(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException io) {
                return classOf(io);
            }
        }
        return failure instanceof InvalidPathException ? ErrorClass.BAD_FILE : ErrorClass.of(failure);
    }

    /** Java has a class for only some of the system's errors, and gives the others as text. */
    static ErrorClass classOf(IOException failure) {
        if (failure instanceof NoSuchFileException) return ErrorClass.NO_SUCH_FILE;
        if (failure instanceof FileAlreadyExistsException) return ErrorClass.FILE_EXISTS;
        if (failure instanceof AccessDeniedException) return ErrorClass.ACCESS;
        String text = String.valueOf(failure.getMessage());
        if (text.contains("No space left")) return ErrorClass.NO_SPACE;
        if (text.contains("quota exceeded")) return ErrorClass.QUOTA;
        if (text.contains("Read-only file system")) return ErrorClass.READ_ONLY;
        return failure instanceof FileSystemException ? ErrorClass.BAD_FILE : ErrorClass.IO;
    }
}
