package io.coxswain.cli.logs;

import io.coxswain.text.MessageText;
import io.coxswain.view.BadParameterException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a job's logs the user asks for.
 *
 * @param replicas names of replicas or of roles, in lower case. Empty for all
 * @param container empty for each replica's main container, and any other that has failed
 * @param attempt null for all
 * @param tail how many lines of each log, or null for all
 */
record LogSelection(
    List<String> replicas, String container, @Nullable Integer attempt, @Nullable Integer tail) {
  boolean includes(String replica) {
    return replicas.isEmpty() || replicas.stream().anyMatch(name -> names(name, replica));
  }

  /** Throws {@link BadParameterException} if a name fits none of these replicas. */
  void checkReplicas(List<String> existing) {
    for (String name : replicas) {
      if (existing.stream().noneMatch(replica -> names(name, replica))) {
        throw new BadParameterException(
            "--replica", name, "the job has " + MessageText.firstFew(existing));
      }
    }
  }

  private static boolean names(String name, String replica) {
    // A TrainJob's replica has two indexes, as in node-0-1.
    return replica.startsWith(name) && replica.substring(name.length()).matches("(-\\d+){0,2}");
  }
}
