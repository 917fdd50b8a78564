package io.coxswain.view;

import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RecoveryStatus.Restart;
import java.util.List;

/**
 * The restarts that one update of a job's status added.
 *
 * @param replacements how many were replacements or gang restarts
 * @param containerExits how many were restarts of a container by its kubelet
 * @param entries their entries in the history, oldest first. An update can add more restarts than
 *     the history keeps, so there may be fewer entries than restarts.
 */
public record NewRestarts(int replacements, int containerExits, List<Restart> entries) {

  public static NewRestarts between(RecoveryStatus before, RecoveryStatus after) {
    int replacements = Math.max(0, after.replacements() - before.replacements());
    int containerExits = Math.max(0, after.containerExits() - before.containerExits());
    List<Restart> history = after.history();
    int kept = (int) Math.min((long) replacements + containerExits, history.size());
    return new NewRestarts(
        replacements, containerExits, history.subList(history.size() - kept, history.size()));
  }

  public long count() {
    return (long) replacements + containerExits;
  }

  public List<Restart> byKubelet() {
    return entries.stream().filter(Restart::isByKubelet).toList();
  }
}
