package io.coxswain.model.template;

import io.coxswain.text.Json;
import io.coxswain.text.Quantities;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * The amounts of CPU, memory, GPUs and pod slots that a pod requests or a node offers. Memory is in
 * bytes.
 */
public record ComputeResources(long millicores, long memory, long gpus, long pods) {

  public static final String GPU = "nvidia.com/gpu";
  public static final ComputeResources NONE = new ComputeResources(0, 0, 0, 0);

  private static final ComputeResources ONE_POD = new ComputeResources(0, 0, 0, 1);

  /** Caps each amount. It exceeds any machine, yet thousands of them add up without overflow. */
  private static final BigDecimal MAX_AMOUNT = BigDecimal.valueOf(1L << 48);

  /** Reads a resource list, such as a node's {@code status.allocatable}. */
  public static ComputeResources of(JsonNode list) {
    return of(list, Json.object());
  }

  /** What kube-scheduler reserves for a pod with this {@code spec}. */
  public static ComputeResources ofPod(JsonNode spec) {
    ComputeResources sidecars = NONE;
    ComputeResources starting = NONE;
    for (JsonNode init : spec.path("initContainers")) {
      ComputeResources withSidecars = sidecars.plus(requestOf(init));
      starting = starting.max(withSidecars);
      if (Json.text(init, "restartPolicy").equals("Always")) {
        sidecars = withSidecars;
      }
    }
    ComputeResources running = sidecars;
    for (JsonNode container : spec.path("containers")) {
      running = running.plus(requestOf(container));
    }
    ComputeResources wholePod = of(spec.path("resources").path("requests"));
    return running.max(starting).max(wholePod).plus(of(spec.path("overhead"))).plus(ONE_POD);
  }

  /** What a container requests. As in the API server, a limit stands in for a missing request. */
  public static ComputeResources requestOf(JsonNode container) {
    JsonNode resources = container.path("resources");
    return of(resources.path("requests"), resources.path("limits"));
  }

  public ComputeResources plus(ComputeResources other) {
    return combine(other, Long::sum);
  }

  public ComputeResources minus(ComputeResources other) {
    return combine(other, (one, another) -> one - another);
  }

  public ComputeResources max(ComputeResources other) {
    return combine(other, Math::max);
  }

  /** For each resource that this requests, the amount by which it exceeds what is free. */
  public ComputeResources shortfallFrom(ComputeResources free) {
    return combine(free, (asked, left) -> asked > 0 && asked > left ? asked - left : 0);
  }

  public boolean fitsIn(ComputeResources free) {
    return shortfallFrom(free).equals(NONE);
  }

  /** Keeps this one's amount of each resource that both have some of, and zeroes the rest. */
  public ComputeResources overlapWith(ComputeResources other) {
    return combine(other, (own, others) -> own > 0 && others > 0 ? own : 0);
  }

  /** Names the resources whose amount is positive, such as {@code CPU and memory}. */
  public String names() {
    List<String> names = new ArrayList<>(List.of("CPU", "memory", "GPUs", "pod slots"));
    long[] amounts = {millicores, memory, gpus, pods};
    for (int each = amounts.length - 1; each >= 0; each--) {
      if (amounts[each] <= 0) {
        names.remove(each);
      }
    }
    return String.join(" and ", names);
  }

  private ComputeResources combine(ComputeResources other, LongBinaryOperator by) {
    return new ComputeResources(
        by.applyAsLong(millicores, other.millicores),
        by.applyAsLong(memory, other.memory),
        by.applyAsLong(gpus, other.gpus),
        by.applyAsLong(pods, other.pods));
  }

  private static ComputeResources of(JsonNode list, JsonNode fallback) {
    return new ComputeResources(
        amount(list, fallback, "cpu", 3),
        amount(list, fallback, "memory", 0),
        amount(list, fallback, GPU, 0),
        amount(list, fallback, "pods", 0));
  }

  private static long amount(JsonNode list, JsonNode fallback, String name, int decimals) {
    return Quantities.parse((list.hasNonNull(name) ? list : fallback).path(name))
        .movePointRight(decimals)
        .min(MAX_AMOUNT)
        .setScale(0, RoundingMode.CEILING)
        .longValue();
  }
}
