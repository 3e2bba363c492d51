package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A user's class, field by field. Kryo's own serializer stores references through Unsafe, where damaged bytes could put
 * an object of any class in any field. Reflection checks the type.
 */
final class FieldsSerializer extends Serializer<Object> {
    private final List<Field> fields = new ArrayList<>();

    FieldsSerializer(Class<?> type) {
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : instanceFields(level)) {
                // Transient ones too: a subclass of HashSet would otherwise arrive empty.
                if (!field.trySetAccessible()) {
                    throw new Refusal("class " + type.getName() + " cannot travel, because the fields of "
                            + level.getName() + " are closed to reflection");
                }
                if (!Modifier.isTransient(field.getModifiers())) {
                    fields.add(field);
                }
            }
        }
    }

    private static List<Field> instanceFields(Class<?> type) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .sorted(Comparator.comparing(Field::getName))
                .toList();
    }

    List<Field> fields() {
        return fields;
    }

    @Override
    public void write(Kryo kryo, Output output, Object value) {
        try {
            for (Field field : fields) {
                kryo.writeClassAndObject(output, field.get(value));
            }
        } catch (IllegalAccessException e) {
            throw new KryoException(e);
        }
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
        Object value = kryo.newInstance(type);
        try {
            for (Field field : fields) {
                field.set(value, kryo.readClassAndObject(input));
            }
        } catch (IllegalAccessException e) {
            throw new KryoException(e);
        }
        return value;
    }
}
