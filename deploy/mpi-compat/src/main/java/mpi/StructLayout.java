package mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a {@link Struct}, and the datatype that they become. */
final class StructLayout {
    private record Member(Datatype type, int offset, int length) {}

    private final List<Member> members = new ArrayList<>();
    private @Nullable Datatype type;

    /** Where the next field goes; once the layout is fixed, its extent with padding. */
    private int extent;

    synchronized int add(Datatype member, int length) {
        requireOpen();
        int offset = extent;
        extent = Math.toIntExact(offset + member.layout().extent() * length);
        members.add(new Member(member, offset, length));
        return offset;
    }

    synchronized void skipTo(int offset) {
        requireOpen();
        if (offset < extent) {
            throw new IllegalArgumentException(
                    "offset " + offset + " is inside the " + extent + " bytes of the fields so far");
        }
        extent = offset;
    }

    /** The error is the one that Open MPI throws. */
    private void requireOpen() {
        if (type != null) {
            throw new AssertionError("the struct is in use, so its layout is fixed");
        }
    }

    synchronized int extent() {
        return extent;
    }

    synchronized Datatype type() {
        return requireNonNull(type);
    }

    synchronized StructLayout fixed() throws MPIException {
        if (type == null) {
            Datatype made = Datatype.createStruct(
                    members.stream().mapToInt(Member::length).toArray(),
                    members.stream().mapToInt(Member::offset).toArray(),
                    members.stream().map(Member::type).toArray(Datatype[]::new));
            made.commit();
            extent = made.getExtent();
            type = made;
        }
        return this;
    }
}
