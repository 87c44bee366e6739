package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import io.millrace.extension.AggregateFunction;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.LanePosition;
import io.millrace.extension.MatchMapper;
import io.millrace.extension.RowCondition;
import io.millrace.extension.RowFilter;
import io.millrace.extension.RowMapper;
import io.millrace.extension.Sink;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The released API may grow, and may never shrink or change. Each line of {@code public-api.txt} is one thing that users
 * rely on. To add what is new to it:
 *
 * <pre>mvn test -pl tools/cli -am -Dtest=FrozenApiTest -Dsurefire.failIfNoSpecifiedTests=false -Dmillrace.extendApi</pre>
 */
class FrozenApiTest {
    private static final Path LIST = Path.of("src/test/resources/public-api.txt");
    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");

    private static final Set<Class<?>> IMPLEMENTED_BY_USERS = Set.of(
            AggregateFunction.class,
            KeyedFunction.class,
            LanePosition.class,
            MatchMapper.class,
            RowCondition.class,
            RowFilter.class,
            RowMapper.class,
            Sink.class);

    @Test
    void thePublicSignaturesAreThoseOfTheList() throws IOException {
        SortedSet<String> present = new TreeSet<>();
        ArchitectureTest.PRODUCT.stream()
                .filter(ArchitectureTest::isApi)
                .map(JavaClass::reflect)
                .forEach(type -> promises(type).forEach(promise -> present.add(type.getName() + ": " + promise)));
        SortedSet<String> released = new TreeSet<>(Files.readAllLines(LIST));
        if (Boolean.getBoolean("millrace.extendApi")) {
            released.addAll(present);
            Files.writeString(LIST, String.join("\n", released) + "\n");
        }

        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(line -> !present.contains(line)))
                .as("released signatures that are gone or changed")
                .isEmpty();
        assertThat(present.stream().filter(line -> !released.contains(line)))
                .as("new signatures: hide them, or add them to the list as this test's comment says")
                .isEmpty();
    }

    /** Whatever allows users more is a line of its own, so that a change that harms nobody only adds lines. */
    private static List<String> promises(Class<?> type) {
        List<String> promises = new ArrayList<>();
        promises.add(
                type.isInterface()
                        ? "is an interface"
                        : type.isEnum() ? "is an enum" : type.isRecord() ? "is a record" : "is a class");
        if (!Modifier.isFinal(type.getModifiers()) && !type.isSealed()) {
            promises.add("is open");
        }
        if (IMPLEMENTED_BY_USERS.contains(type)) {
            // One line for all, so that another method without a default changes it.
            promises.add("asks only for "
                    + Stream.of(type.getMethods())
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .map(Method::getName)
                            .sorted()
                            .toList());
        }
        if (type.isAnnotationPresent(FunctionalInterface.class)) {
            promises.add("is functional");
        }
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !parent.equals(Object.class) && !type.isEnum())
                .forEach(parent -> promises.add("extends " + parent.getTypeName()));
        Stream.<Member[]>of(type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .filter(member -> !member.isSynthetic() && !OF_EVERY_OBJECT.contains(member.getName()))
                .forEach(member -> {
                    promises.add(signature(member));
                    if (member instanceof Method method && method.isDefault()) {
                        promises.add(signature(member) + " has a default");
                    }
                });
        return promises;
    }

    private static String signature(Member member) {
        String declared =
                member instanceof Field field ? field.toGenericString() : ((Executable) member).toGenericString();
        return declared.replace(member.getDeclaringClass().getName() + "." + member.getName(), member.getName())
                .replaceAll("\\b(public|abstract|default|final|synchronized) |java\\.lang\\.", "");
    }
}
