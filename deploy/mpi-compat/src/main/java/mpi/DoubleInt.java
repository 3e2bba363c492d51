package mpi;

/** The layout of {@link MPI#DOUBLE_INT}: a double value and its index. */
public final class DoubleInt extends Struct {
    private final int valueField = addDouble();
    private final int indexField = addInt();

    DoubleInt() {}

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        public double getValue() {
            return getDouble(valueField);
        }

        public int getIndex() {
            return getInt(indexField);
        }

        public void putValue(double value) {
            putDouble(valueField, value);
        }

        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
