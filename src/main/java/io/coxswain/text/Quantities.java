package io.coxswain.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Parses and formats Kubernetes quantities, such as {@code 500m} cores or {@code 2Gi} of memory.
 */
public final class Quantities {

  /** The digit limits matter: a huge exponent would make a few bytes take endless arithmetic. */
  private static final Pattern FORM =
      Pattern.compile(
          "\\+?(\\d{1,24}(\\.\\d{0,24})?|\\.\\d{1,24})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");

  private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti");

  private Quantities() {}

  /**
   * Returns zero if the value is not a quantity. The API server reports such a value when a pod is
   * created with it.
   */
  public static BigDecimal parse(JsonNode value) {
    Matcher parts = FORM.matcher(textOf(value));
    if (!parts.matches()) {
      return BigDecimal.ZERO;
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    return parts.group(3) == null ? number : number.multiply(factorOf(parts.group(3)));
  }

  public static boolean isValid(JsonNode value) {
    return FORM.matcher(textOf(value)).matches();
  }

  /** Computes the factor exactly. The Kubernetes client's arithmetic keeps only sixteen digits. */
  private static BigDecimal factorOf(String suffix) {
    if (suffix.endsWith("i")) {
      return BigDecimal.valueOf(1L << (10 * (1 + "KMGTPE".indexOf(suffix.charAt(0)))));
    }
    return BigDecimal.ONE.scaleByPowerOfTen(
        suffix.length() == 1
            ? 3 * ("num kMGTPE".indexOf(suffix) - 3)
            : Integer.parseInt(suffix.substring(1)));
  }

  private static String textOf(JsonNode value) {
    return value.isValueNode() ? value.asString("").strip() : "";
  }

  public static String format(BigDecimal amount) {
    if (amount.stripTrailingZeros().scale() > 0) {
      return amount.movePointRight(3).setScale(0, RoundingMode.CEILING) + "m";
    }
    BigInteger whole = amount.toBigInteger();
    int unit = Math.min(Math.max(whole.getLowestSetBit(), 0) / 10, BINARY.size() - 1);
    return whole.shiftRight(10 * unit) + BINARY.get(unit);
  }
}
