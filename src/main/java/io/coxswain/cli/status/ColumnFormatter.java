package io.coxswain.cli.status;

import io.coxswain.text.Words;
import java.util.ArrayList;
import java.util.List;

/** Lines of aligned cells. A column only ever widens, so later rows line up under earlier ones. */
final class ColumnFormatter {
  private static final int GAP = 3;

  private final List<Integer> widths = new ArrayList<>();

  /** Each cell becomes one line that a terminal will not act on. */
  List<String> align(List<List<String>> rows) {
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        if (column == widths.size()) {
          widths.add(0);
        }
        widths.set(column, Math.max(widths.get(column), Words.oneLine(row.get(column)).length()));
      }
    }
    return rows.stream().map(this::line).toList();
  }

  private String line(List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      String cell = Words.oneLine(row.get(column));
      line.append(cell).append(" ".repeat(widths.get(column) - cell.length() + GAP));
    }
    return line.toString().stripTrailing();
  }
}
