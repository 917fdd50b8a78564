package io.coxswain.cli.manifest;

import org.yaml.snakeyaml.error.Mark;
import tools.jackson.databind.JsonNode;

/**
 * One YAML document or top-level JSON value of a file.
 *
 * @param line the line on which it starts
 */
public record Document(JsonNode root, int line, FieldLineNumbers lines) {
  /** Converts the parser's position, which counts lines from 0, to a line number. */
  static int lineOf(Mark position) {
    return position.getLine() + 1;
  }
}
