package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.EnumSerializer;
import com.esotericsoftware.kryo.serializers.RecordSerializer;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;

/** An allowed class. It travels by name, with a fingerprint that shows up a rank that has another version of it. */
final class UserClass extends Registration {
    static final int ID = 1;

    private final int fingerprint;

    private UserClass(Class<?> type, Serializer<?> serializer, Stream<String> members) {
        super(type, serializer, ID);
        List<String> shape = members.toList();
        this.fingerprint = shape.hashCode();
    }

    static UserClass of(Class<?> type) {
        if (type.isEnum()) {
            return new UserClass(
                    type,
                    new EnumSerializer(type.asSubclass(Enum.class)),
                    Stream.of(type.getEnumConstants()).map(constant -> ((Enum<?>) constant).name()));
        }
        if (type.isRecord()) {
            return new UserClass(
                    type,
                    new RecordSerializer<>(type),
                    Stream.of(type.getRecordComponents())
                            .map(part -> part.getType().getName() + " " + part.getName())
                            .sorted());
        }
        if (Modifier.isAbstract(type.getModifiers())) {
            return new UserClass(type, Serializers.none(type), Stream.empty());
        }
        FieldsSerializer serializer = new FieldsSerializer(type);
        return new UserClass(
                type,
                serializer,
                serializer.fields().stream().map(field -> field.getType().getName() + " " + field.getName()));
    }

    int fingerprint() {
        return fingerprint;
    }
}
