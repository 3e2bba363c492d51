package mpi;

import java.nio.ByteBuffer;

/**
 * A program's own reduction. Override one method, to set {@code inOut[i] = in[i] op inOut[i]} for {@code count} items of
 * the type, where {@code in} comes from the lower ranks. It may run on any thread, and on part of a vector at a time.
 */
public abstract class UserFunction {
    public UserFunction() {}

    /** On arrays of the type's base element. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(
                getClass().getName() + " does not override call(Object, Object, int, Datatype)");
    }

    /** On buffers in native order. Unless overridden, it copies them to arrays and calls the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        UserReduction.callWithArrays(this, in, inOut, count, datatype);
    }
}
