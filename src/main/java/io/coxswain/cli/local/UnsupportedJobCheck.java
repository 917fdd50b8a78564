package io.coxswain.cli.local;

import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.Job;
import io.coxswain.model.Role;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds valid jobs that the local node cannot start. Most restart policies would retry such a job
 * for ever.
 */
final class UnsupportedJobCheck {
  private UnsupportedJobCheck() {}

  /**
   * Returns reason the job cannot run locally and what to do about it, or nothing if it can run.
   */
  static Optional<String> reason(Job job) {
    if (job.spec().awaited() != null) {
      return Optional.of(
          "it would wait for ever for the " + job.spec().awaited() + "; add its file");
    }
    if (job.workload().dependencies().hasLauncher()) {
      return Optional.of("its launcher reaches the workers over SSH; use a real cluster");
    }
    if (job.spec().scheduling() != null) {
      return Optional.of("it needs a gang scheduler; run it without one");
    }
    if (job.id().kind().equals(TrainingJobFramework.KIND)) {
      return Optional.of(
          "its pods find each other through the API server and fixed ports; use a real cluster");
    }
    return job.workload().roles().stream()
        .filter(role -> role.replicas() > 0)
        .flatMap(UnsupportedJobCheck::missingCommands)
        .findFirst();
  }

  private static Stream<String> missingCommands(Role role) {
    var pod = role.template().newBuilder().spec();
    return Stream.concat(
            pod.path("initContainers").valueStream(), pod.path("containers").valueStream())
        .filter(container -> container.path("command").isEmpty())
        .map(
            container ->
                "container %s of %s has no command; set one, since local mode ignores images"
                    .formatted(MessageText.quote(Json.text(container, "name")), role.name()));
  }
}
