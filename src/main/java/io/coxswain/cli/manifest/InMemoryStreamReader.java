package io.coxswain.cli.manifest;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Gives SnakeYAML's scanner a string to read in place. The library's own reader copies the current
 * token again for every 1,024 characters, which takes quadratic time on a long one. An instance is
 * read once, on one thread.
 */
final class InMemoryStreamReader extends StreamReader {
  private static final int[] NO_SNIPPET = {};

  private final String text;
  private int index;
  private int line;
  private int column;

  InMemoryStreamReader(String text) {
    super("");
    this.text = text;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int offset) {
    return index + offset < text.length() ? text.charAt(index + offset) : '\0';
  }

  @Override
  public String prefix(int length) {
    return text.substring(index, Math.min(index + length, text.length()));
  }

  @Override
  public void forward(int length) {
    for (int end = Math.min(index + length, text.length()); index < end; index++) {
      boolean endsLine = peek() == '\n' || (peek() == '\r' && peek(1) != '\n');
      line += endsLine ? 1 : 0;
      column = endsLine ? 0 : column + 1;
    }
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    forward(length);
    return prefix;
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }
}
