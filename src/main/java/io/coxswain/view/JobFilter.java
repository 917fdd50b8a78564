package io.coxswain.view;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.Job;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Choices;
import io.coxswain.text.LabelSelector;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Selects jobs by namespace, kind, state, name and labels. An empty or null field matches every
 * job.
 *
 * @param search text that the job's name must contain, in lower case
 */
public record JobFilter(
    String namespace,
    @Nullable ResourceKind kind,
    @Nullable JobState state,
    String search,
    LabelSelector labels) {
  public static final List<String> PARAMETERS =
      List.of("namespace", "kind", "state", "search", "labelSelector");

  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

  /** Reads the {@link #PARAMETERS}, or throws {@link BadParameterException}. */
  public static JobFilter parse(Map<String, String> parameters) {
    String namespace = parameters.getOrDefault("namespace", "");
    String kind = parameters.getOrDefault("kind", "");
    String state = parameters.getOrDefault("state", "");
    if (!namespace.isEmpty() && !NAMESPACE.matcher(namespace).matches()) {
      throw new BadParameterException(
          "namespace", namespace, "use at most 63 lower-case letters, digits and hyphens");
    }
    return new JobFilter(
        namespace,
        kind.isEmpty() ? null : kindNamed(kind),
        state.isEmpty() ? null : stateNamed(state),
        parameters.getOrDefault("search", "").toLowerCase(Locale.ROOT),
        selector(parameters.getOrDefault("labelSelector", "")));
  }

  /** Looks up a kind of job, ignoring letter case, or throws {@link BadParameterException}. */
  public static ResourceKind kindNamed(String name) {
    List<String> names = FrameworkRegistry.ALL.stream().map(each -> each.kind().name()).toList();
    return FrameworkRegistry.named(name)
        .orElseThrow(() -> new BadParameterException("kind", name, "use " + Choices.anyOf(names)))
        .kind();
  }

  public boolean matches(Job job) {
    return includes(JobScope.of(job))
        && job.id().name().contains(search)
        && labels.matches(job.labels())
        && (state == null || state == job.status().state());
  }

  boolean includes(JobScope scope) {
    return (namespace.isEmpty() || namespace.equals(scope.namespace()))
        && (kind == null || kind.equals(scope.kind()));
  }

  private static LabelSelector selector(String text) {
    try {
      return LabelSelector.parse(text);
    } catch (IllegalArgumentException e) {
      throw new BadParameterException("labelSelector", text, String.valueOf(e.getMessage()));
    }
  }

  private static JobState stateNamed(String name) {
    List<JobState> states = List.of(JobState.values());
    String names = Choices.anyOf(states.stream().map(JobView::displayName).toList());
    return Choices.match(name, states)
        .orElseThrow(() -> new BadParameterException("state", name, "use " + names));
  }
}
