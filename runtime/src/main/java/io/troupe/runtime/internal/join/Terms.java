package io.troupe.runtime.internal.join;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import io.troupe.runtime.internal.protocol.Candidate;
import io.troupe.runtime.internal.protocol.Candidate.Term;
import io.troupe.runtime.internal.settings.Keys;
import io.troupe.runtime.internal.settings.LinkEncryption;
import io.troupe.runtime.internal.settings.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the members of a world must agree on, and the words for when they do not. */
public final class Terms {
    /** Raised with any change to what ranks send each other, or to the schedules they derive. */
    private static final String PROTOCOL_VERSION = "4";

    private static final String ALGORITHMS = "troupe.algorithms";
    private static final String LINK = "troupe.link";
    private static final int LONGEST_VALUE = 60;
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[?(::1|(0:){7}1)]?");

    private Terms() {}

    public static List<Term> of(Config root, Settings settings) {
        List<Term> terms = new ArrayList<>(List.of(
                new Term("Troupe's protocol version", PROTOCOL_VERSION),
                new Term(LINK, root.getString(LINK)),
                new Term(LinkEncryption.KEY, root.getString(LinkEncryption.KEY)),
                new Term("troupe.eager-limit", settings.eagerLimit() + " bytes"),
                new Term("troupe.eager-credit", settings.eagerCredit() + " bytes"),
                new Term("troupe.silence-timeout", Keys.seconds(settings.silenceTimeout()))));
        root.withOnlyPath(ALGORITHMS).entrySet().stream()
                .map(entry -> new Term(entry.getKey(), brief(entry.getValue())))
                .forEach(terms::add);
        return List.copyOf(terms);
    }

    /** Why the candidates cannot all be in one world, if they cannot. */
    static Optional<String> disagreement(Collection<Candidate> candidates) {
        Optional<Candidate> onLoopback = candidates.stream()
                .filter(candidate -> isLoopback(candidate.member().endpoint().host()))
                .findFirst();
        return onLoopback
                .or(() -> candidates.stream().findFirst())
                .flatMap(one -> candidates.stream()
                        .flatMap(other -> disagreement(one, other).stream())
                        .findFirst());
    }

    public static Optional<String> disagreement(Candidate one, Candidate other) {
        if (one.size() != other.size()) {
            return Optional.of(differ("its size", one, one.size(), other, other.size()));
        }
        return differingTerm(one, other).or(() -> hidden(one, other)).or(() -> hidden(other, one));
    }

    private static Optional<String> differingTerm(Candidate one, Candidate other) {
        if (one.terms().equals(other.terms())) {
            return Optional.empty();
        }
        return Stream.concat(one.terms().stream(), other.terms().stream())
                .map(Term::key)
                .filter(key -> !value(one, key).equals(value(other, key)))
                .findFirst()
                .map(key -> differ(key, one, value(one, key), other, value(other, key)));
    }

    private static Optional<String> hidden(Candidate one, Candidate from) {
        String advertised = one.member().endpoint().host();
        boolean sameHost = one.node().host().equals(from.node().host())
                || (isLoopback(one.node().host()) && isLoopback(from.node().host()));
        if (sameHost || !isLoopback(advertised) || value(one, LINK).equals("artery")) {
            return Optional.empty();
        }
        return Optional.of(one.node() + " advertises the loopback address " + advertised + ", which " + from.node()
                + " cannot reach from another host; set troupe.advertised-host and troupe.bind-host on " + one.node());
    }

    /** Goes by the text alone, as an actor may not wait for DNS. */
    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    private static String differ(String what, Candidate one, Object ones, Candidate other, Object others) {
        return "the members disagree on " + what + ": " + ones + " on " + one.node() + ", " + others + " on "
                + other.node();
    }

    private static String value(Candidate candidate, String key) {
        return candidate.terms().stream()
                .filter(term -> term.key().equals(key))
                .map(Term::value)
                .findFirst()
                .orElse("not set");
    }

    private static String brief(ConfigValue value) {
        String text = value.valueType() == ConfigValueType.LIST
                ? value.render(ConfigRenderOptions.concise())
                : value.unwrapped().toString();
        return text.length() <= LONGEST_VALUE ? text : "a value with hash " + Integer.toHexString(text.hashCode());
    }
}
