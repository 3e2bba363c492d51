package io.troupe.collectives.internal.objects;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * A Kryo that knows only the built-in and the allowed classes, for one thread at a time.
 *
 * <p>Kryo numbers classes in the order they are registered, which ranks would have to share. Here a built-in class has a
 * fixed number, and any other class is spelt out the first time that an object mentions it.
 */
@SuppressWarnings("rawtypes") // Kryo's signatures have raw classes.
final class GuardedKryo extends Kryo {
    private static final int NO_CLASS = 0;
    private static final int ARRAY = 2;
    private static final int FIRST_BUILT_IN = 3;
    private static final int MAX_DIMENSIONS = 255;
    private static final int MAX_NAME_CHARS = 1000;
    private static final List<JdkType> BUILT_INS =
            Stream.concat(JdkValues.all(), JdkCollections.all()).toList();

    final WrappedEnumSets enumSets = new WrappedEnumSets();

    private final AllowList allowed;
    private final List<Registration> builtIns = new ArrayList<>();
    private final Map<Class<?>, Registration> known = new HashMap<>();
    private final List<NamedClass> mentioned = new ArrayList<>();

    GuardedKryo(AllowList allowed, int maxDepth) {
        this.allowed = allowed;
        for (JdkType builtIn : BUILT_INS) {
            builtIns.add(new Registration(builtIn.type(), builtIn.serializer(), FIRST_BUILT_IN + builtIns.size()));
        }
        // What the deepest object holds is one level more to Kryo.
        setMaxDepth(maxDepth + 1);
        setReferences(true);
        setOptimizedGenerics(false);
        setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
    }

    @Override
    public Registration getRegistration(Class type) {
        Registration registration = known.get(type);
        if (registration == null) {
            registration = admit(type);
            known.put(type, registration);
        }
        return registration;
    }

    private Registration admit(Class<?> type) {
        if (type.isPrimitive()) {
            return getRegistration(MethodType.methodType(type).wrap().returnType());
        }
        for (int i = 0; i < builtIns.size(); i++) {
            if (BUILT_INS.get(i).covers().test(type)) {
                return builtIns.get(i);
            }
        }
        if (type.isArray()) {
            if (getRegistration(type.getComponentType()).getType() != type.getComponentType()) {
                throw new CodecException(type.getTypeName() + " cannot travel; use an array of Object");
            }
            return new Registration(type, Serializers.array(type.getComponentType()), ARRAY);
        }
        Class<?> parent = type.getSuperclass();
        if (parent != null && parent.isEnum()) {
            return getRegistration(parent);
        }
        allowed.require(type);
        return NamedClass.of(type);
    }

    @Override
    public @Nullable Registration writeClass(Output output, @Nullable Class type) {
        if (type == null) {
            output.writeVarInt(NO_CLASS, true);
            return null;
        }
        Registration registration = getRegistration(type);
        if (registration instanceof NamedClass named) {
            writeMention(output, named);
        } else {
            output.writeVarInt(registration.getId(), true);
            if (registration.getId() == ARRAY) {
                writeClass(output, type.getComponentType());
            }
        }
        return registration;
    }

    private void writeMention(Output output, NamedClass named) {
        int earlier = mentioned.indexOf(named);
        if (earlier >= 0) {
            output.writeVarInt(FIRST_BUILT_IN + builtIns.size() + earlier, true);
        } else {
            output.writeVarInt(NamedClass.ID, true);
            output.writeString(named.getType().getName());
            output.writeInt(named.fingerprint());
            mentioned.add(named);
        }
    }

    @Override
    public @Nullable Registration readClass(Input input) {
        int id = input.readVarInt(true);
        if (id == NO_CLASS) {
            return null;
        }
        int dimensions = 0;
        for (; id == ARRAY && dimensions < MAX_DIMENSIONS; dimensions++) {
            id = input.readVarInt(true);
        }
        Registration registration = id == NamedClass.ID ? readFirstMention(input) : numbered(id);
        for (; dimensions > 0; dimensions--) {
            registration = getRegistration(registration.getType().arrayType());
        }
        return registration;
    }

    private Registration numbered(int id) {
        int index = id - FIRST_BUILT_IN;
        if (index < 0 || index >= builtIns.size() + mentioned.size()) {
            throw new CodecException("no class has the number " + id);
        }
        return index < builtIns.size() ? builtIns.get(index) : mentioned.get(index - builtIns.size());
    }

    private NamedClass readFirstMention(Input input) {
        String name = input.readString();
        if (name == null || name.length() > MAX_NAME_CHARS) {
            throw new CodecException("a class's name is missing, or longer than " + MAX_NAME_CHARS + " characters");
        }
        if (!(getRegistration(allowed.resolve(name)) instanceof NamedClass named)
                || named.fingerprint() != input.readInt()) {
            throw new CodecException(
                    "the sender has another version of class " + name + ", with other fields or constants");
        }
        mentioned.add(named);
        return named;
    }

    @Override
    public void reset() {
        super.reset();
        mentioned.clear();
    }
}
