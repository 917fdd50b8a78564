package io.coxswain.history.store;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * The recorded jobs that a caller may list.
 *
 * @param everywhere the kinds that the caller may list in all namespaces
 */
public record Visibility(Set<String> everywhere, List<Grant> grants) {

  /**
   * The right to list one kind in one namespace.
   *
   * @param since when the namespace was created. Older jobs belong to an earlier one of that name
   */
  public record Grant(String namespace, String kind, Instant since) {}
}
