package io.coxswain.cli.manifest;

import java.math.BigInteger;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Gives an unquoted YAML scalar the type that kubectl gives it. For example, {@code 0755} is octal,
 * {@code y} is true and a date is a string.
 */
public final class YamlScalars {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUE =
      Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
  private static final Set<String> FALSE =
      Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern NOT_DECIMAL =
      Pattern.compile("([-+]?)0(?:[xX](\\p{XDigit}{1,64})|[oO]?([0-7]{1,64})|[bB]([01]{1,64}))");
  private static final int[] RADIX_OF_GROUP = {0, 0, 16, 8, 2};
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");

  private YamlScalars() {}

  /** Returns NaN for {@code .inf} and {@code .nan}, which JSON cannot hold. */
  public static JsonNode resolve(String word) {
    if (NULL.contains(word)) {
      return NODES.nullNode();
    }
    if (TRUE.contains(word) || FALSE.contains(word)) {
      return NODES.booleanNode(TRUE.contains(word));
    }
    if (NOT_FINITE.matcher(word).matches()) {
      return NODES.numberNode(Double.NaN);
    }
    String digits = word.startsWith("_") ? word : word.replace("_", "");
    Matcher prefixed = NOT_DECIMAL.matcher(digits);
    for (int group = 2; group < RADIX_OF_GROUP.length && prefixed.matches(); group++) {
      if (prefixed.group(group) != null) {
        BigInteger number =
            new BigInteger(prefixed.group(1) + prefixed.group(group), RADIX_OF_GROUP[group]);
        if (number.bitLength() <= Long.SIZE) {
          return decimal(number.toString());
        }
      }
    }
    return DECIMAL.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits))
        ? decimal(digits)
        : NODES.stringNode(word);
  }

  /** Returns the scalar as a string, unless it is one of YAML's spellings of null. */
  static JsonNode verbatim(String word) {
    return NULL.contains(word) ? NODES.nullNode() : NODES.stringNode(word);
  }

  /** kubectl sends {@code 2.0} and {@code 1e3} as whole numbers. */
  private static JsonNode decimal(String digits) {
    double approximate = Double.parseDouble(digits);
    if (digits.matches("[-+]?\\d{1,19}") && new BigInteger(digits).bitLength() < Long.SIZE) {
      return whole(Long.parseLong(digits));
    }
    return approximate == Math.rint(approximate) && Math.abs(approximate) < 0x1p63
        ? whole((long) approximate)
        : NODES.numberNode(approximate);
  }

  private static JsonNode whole(long number) {
    return number == (int) number ? NODES.numberNode((int) number) : NODES.numberNode(number);
  }
}
