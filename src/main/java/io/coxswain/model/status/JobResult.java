package io.coxswain.model.status;

import io.coxswain.text.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** Reads a job's result, which is what its deciding replica wrote to its termination log. */
public final class JobResult {
  /** A kubelet reads no more than this of a termination log. */
  public static final int MAX_BYTES = 4096;

  /** Python's {@code json.dump} writes {@code NaN} for a diverged loss, beside usable numbers. */
  private static final ObjectReader READER =
      Json.MAPPER.reader().with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);

  private JobResult() {}

  /** The finite numbers of a result that is a JSON object, by key. Any other result has none. */
  public static Map<String, Double> numbersOf(String result) {
    Map<String, Double> numbers = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, JsonNode> field : READER.readTree(result).properties()) {
        double value =
            field.getValue().isNumber() ? field.getValue().numberValue().doubleValue() : Double.NaN;
        if (Double.isFinite(value)) {
          numbers.put(field.getKey(), value);
        }
      }
      return numbers;
    } catch (JacksonException e) {
      return Map.of();
    }
  }
}
