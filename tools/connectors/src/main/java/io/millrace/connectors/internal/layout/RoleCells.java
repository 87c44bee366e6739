package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.records.Records.NO_CELL;

import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.layout.names.Roles;
import io.millrace.connectors.internal.records.Records;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where one input keeps the roles that were looked for.
 *
 * @param dateCell where times of day have their date, or {@link Records#NO_CELL}
 * @param agreeing other cells that could have a role, and were taken to say the same as its own
 */
public record RoleCells(Map<Role, Integer> cells, int dateCell, Map<Role, List<Integer>> agreeing) {
    int cell(Role role) {
        return cells.getOrDefault(role, NO_CELL);
    }

    boolean has(Role role) {
        return cells.containsKey(role);
    }

    boolean isPrice(int cell) {
        return cells.keySet().stream().anyMatch(role -> Roles.isPrice(role) && cell(role) == cell);
    }

    RoleCells withoutTime() {
        Map<Role, Integer> fewer = new HashMap<>(cells);
        fewer.remove(Role.TIME);
        return new RoleCells(fewer, NO_CELL, Map.of());
    }

    RoleCells with(Map<Role, Integer> others) {
        Map<Role, Integer> more = new HashMap<>(cells);
        more.putAll(others);
        return new RoleCells(more, dateCell, agreeing);
    }
}
