package io.coxswain.framework.trainingjob;

import static io.coxswain.framework.trainingjob.TrainingJobFramework.MASTER;
import static io.coxswain.framework.trainingjob.TrainingJobFramework.PSERVER;
import static io.coxswain.framework.trainingjob.TrainingJobFramework.TRAINER;

import io.coxswain.model.Role;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.rules.StartRules;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Starts a TrainingJob's servers before its trainers, and new trainers once enough old ones are
 * gone. The image's start script counts the Failed trainers. If it finds too many, it exits with 0
 * without training, which would pass for success.
 *
 * @param maxOldTrainers how many the script tolerates
 */
record TrainingJobStartRules(int maxOldTrainers) implements StartRules {
  /** A job's annotation overrides the order. An administrator's default does not. */
  @Override
  public List<String> order(Settings settings) {
    return settings.origin(Setting.START_ORDER) == Settings.Origin.ANNOTATION
        ? settings.get(Setting.START_ORDER)
        : List.of(MASTER, PSERVER, TRAINER);
  }

  @Override
  public Stream<String> waitsForOldPods(
      Role role, List<ChildResource> children, Predicate<ObservedPod> isRetired) {
    if (!role.key().equals(TRAINER)) {
      return Stream.empty();
    }
    long count =
        children.stream()
            .filter(child -> child instanceof ObservedPod pod && isOldTrainer(pod, isRetired))
            .count();
    return count > maxOldTrainers
        ? Stream.of(
            "Waiting for %s to go, since a new one would give up on seeing them"
                .formatted(MessageText.count(count, "old trainer pod")))
        : Stream.empty();
  }

  /**
   * A failed pod counts whoever owns it, because a pod of an earlier job of this name has the same
   * labels. A retired pod that is still stopping counts because it is about to fail.
   */
  private static boolean isOldTrainer(ObservedPod pod, Predicate<ObservedPod> isRetired) {
    PodState.Phase phase = pod.state().phase();
    return !pod.gone()
        && pod.replica().role().equals(TRAINER)
        && (phase == PodState.Phase.FAILED || (!phase.isFinal() && isRetired.test(pod)));
  }
}
