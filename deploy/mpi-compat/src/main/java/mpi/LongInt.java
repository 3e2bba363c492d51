package mpi;

/** The layout of {@link MPI#LONG_INT}: a long value and its index. */
public final class LongInt extends Struct {
    private final int valueField = addLong();
    private final int indexField = addInt();

    LongInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        public long getValue() {
            return getLong(valueField);
        }

        public int getIndex() {
            return getInt(indexField);
        }

        public void putValue(long value) {
            putLong(valueField, value);
        }

        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
