package io.coxswain.history.timeline;

import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.Json;
import io.coxswain.text.Quantities;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Counts the GPUs and other accelerators that a pod template asks for. */
final class Accelerators {
  /** Matches devices, and not a vendor's other resources, such as {@code nvidia.com/gpumem}. */
  private static final Pattern RESOURCE =
      Pattern.compile(
          "[^/]+/(gpu|tpu|gaudi|neuron|neurondevice|neuroncore)"
              + "|nvidia\\.com/(gpu\\.shared|mig-.+)"
              + "|gpu\\.intel\\.com/(i915|xe)"
              + "|huawei\\.com/Ascend\\d+[A-Z]?");

  private Accelerators() {}

  /** An init container's devices are reused by the others, unless it is a sidecar. */
  static double of(PodTemplate template) {
    JsonNode spec = Json.parse(template.json()).path("spec");
    double running = spec.path("containers").valueStream().mapToDouble(Accelerators::of).sum();
    double starting = 0;
    for (JsonNode init : spec.path("initContainers")) {
      if (Json.text(init, "restartPolicy").equals("Always")) {
        running += of(init);
      } else {
        starting = Math.max(starting, of(init));
      }
    }
    return Math.max(running, starting);
  }

  /** Kubernetes requires a limit for such a resource, and any request must equal it. */
  private static double of(JsonNode container) {
    return container
        .at("/resources/limits")
        .propertyStream()
        .filter(limit -> RESOURCE.matcher(limit.getKey()).matches())
        .mapToDouble(limit -> Quantities.parse(limit.getValue()).doubleValue())
        .sum();
  }
}
