package io.millrace.connectors.internal.layout.names;

import static io.millrace.connectors.internal.layout.names.UsualNames.UNUSUAL;

import io.millrace.connectors.input.Role;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a vendor means by its names of one letter, where case matters and no two agree: {@code s} is one's symbol
 * and another's size. A vendor is known by the names that come together.
 */
public record VendorLetters(List<String> signature, Map<Role, String> letters) {
    /** The first that matches counts. */
    private static final List<VendorLetters> KNOWN =
            VendorNames.list("letters").stream().map(VendorLetters::parse).toList();

    private static VendorLetters parse(String entry) {
        String[] halves = entry.split(":", -1);
        Map<Role, String> letters = new EnumMap<>(Role.class);
        for (String meaning : halves[1].split(",", -1)) {
            String[] sides = meaning.split("=", -1);
            letters.put(Roles.named(sides[0]).orElseThrow(), sides[1]);
        }
        return new VendorLetters(List.of(halves[0].split(",", -1)), letters);
    }

    public static Optional<VendorLetters> of(List<String> columns) {
        Set<String> names = columns.stream()
                .filter(column -> !UsualNames.isBeside(column))
                .map(UsualNames::leaf)
                .collect(Collectors.toSet());
        return KNOWN.stream()
                .filter(vendor -> names.containsAll(vendor.signature))
                .findFirst();
    }

    /** Like {@link UsualNames#rank}, with this vendor's meaning for names of one letter. */
    public int rank(Role role, String column) {
        String leaf = UsualNames.leaf(column);
        if (leaf.length() != 1 || UsualNames.isBeside(column)) {
            return UsualNames.rank(role, column);
        }
        return leaf.equals(letters.get(role)) ? UsualNames.rankOfLetter(role) : UNUSUAL;
    }
}
