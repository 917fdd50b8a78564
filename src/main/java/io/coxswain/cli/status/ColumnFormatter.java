package io.coxswain.cli.status;

import io.coxswain.text.MessageText;
import java.util.ArrayList;
import java.util.List;

/**
 * Aligns rows of cells in columns. A column never narrows between calls, so the rows that a watch
 * prints later line up with earlier ones. Only the command's thread uses it.
 */
public final class ColumnFormatter {
  private static final int GAP = 3;

  private final List<Integer> widths = new ArrayList<>();

  /**
   * Returns a line for each row. Line breaks and terminal control sequences in a cell become
   * spaces.
   */
  public List<String> align(List<List<String>> rows) {
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        if (column == widths.size()) {
          widths.add(0);
        }
        widths.set(
            column, Math.max(widths.get(column), MessageText.oneLine(row.get(column)).length()));
      }
    }
    return rows.stream().map(this::line).toList();
  }

  private String line(List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      String cell = MessageText.oneLine(row.get(column));
      line.append(cell).append(" ".repeat(widths.get(column) - cell.length() + GAP));
    }
    return line.toString().stripTrailing();
  }
}
