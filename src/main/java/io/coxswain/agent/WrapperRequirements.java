package io.coxswain.agent;

import io.coxswain.model.Labels;
import io.coxswain.model.Role;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds what in a pod template would not work, or would work differently, under the wrapper. */
public final class WrapperRequirements {
  /** A shell may drop any other variable from its program's environment. */
  private static final Pattern SHELL_VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private static final String ATTEMPT_REFERENCE = "$(" + Labels.ATTEMPT_VARIABLE + ")";

  private WrapperRequirements() {}

  /** The first requirement that a role does not meet, as a clause for the job's owner. */
  public static Optional<String> unmetBy(Role role) {
    PodManifestBuilder pod = role.template().newBuilder();
    Stream<String> ofContainers =
        pod.containers().stream()
            .flatMap(
                container ->
                    unmetByContainer(container)
                        .map(
                            problem ->
                                "container %s of %s %s"
                                    .formatted(Json.text(container, "name"), role.name(), problem))
                        .stream());
    return unmetByPod(pod.spec())
        .map(problem -> "the template of " + role.name() + " " + problem)
        .or(ofContainers::findFirst);
  }

  private static Optional<String> unmetByPod(JsonNode spec) {
    return spec.hasNonNull("activeDeadlineSeconds")
        ? Optional.of("has activeDeadlineSeconds, which would count across attempts")
        : Optional.empty();
  }

  private static Optional<String> unmetByContainer(JsonNode container) {
    if (container.path("command").isEmpty()) {
      return Optional.of("has no command, and the image's entry point is not known");
    }
    for (String probe : List.of("livenessProbe", "startupProbe")) {
      if (container.hasNonNull(probe)) {
        return Optional.of("has a " + probe + ", which would fail between attempts");
      }
    }
    if (container.path("lifecycle").hasNonNull("postStart")
        || container.path("lifecycle").hasNonNull("preStop")) {
      return Optional.of(
          "has a lifecycle hook, which would not run as its program starts or stops");
    }
    if (container.hasNonNull("restartPolicy")) {
      return Optional.of("has a restartPolicy of its own");
    }
    if (Stream.concat(container.path("command").valueStream(), container.path("args").valueStream())
        .anyMatch(word -> word.asString("").contains(ATTEMPT_REFERENCE))) {
      return Optional.of(
          "uses " + ATTEMPT_REFERENCE + ", which Kubernetes expands before the attempt is known");
    }
    return container
        .path("env")
        .valueStream()
        .map(variable -> Json.text(variable, "name"))
        .filter(SHELL_VARIABLE.asMatchPredicate().negate())
        .findFirst()
        .map(name -> "has the variable " + MessageText.quote(name) + ", which a shell would drop");
  }
}
