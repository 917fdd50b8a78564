package io.coxswain.api;

import io.coxswain.framework.Frameworks;
import io.coxswain.job.Job;
import io.coxswain.job.Kind;
import io.coxswain.job.State;
import io.coxswain.job.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a caller asks for. What is empty or null matches every job.
 *
 * @param search a part of the name, in lower case
 */
public record JobFilter(
    String namespace, @Nullable Kind kind, @Nullable State state, String search) {
  public static final List<String> PARAMETERS = List.of("namespace", "kind", "state", "search");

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
        parameters.getOrDefault("search", "").toLowerCase(Locale.ROOT));
  }

  /** A kind of job by its name in any letter case, or {@link BadParameterException}. */
  public static Kind kindNamed(String name) {
    List<String> names = Frameworks.ALL.stream().map(each -> each.kind().name()).toList();
    return Frameworks.named(name)
        .orElseThrow(() -> new BadParameterException("kind", name, "use " + Words.anyOf(names)))
        .kind();
  }

  public boolean matches(Job job) {
    return reaches(Scope.of(job))
        && job.id().name().contains(search)
        && (state == null || state == job.status().state());
  }

  boolean reaches(Scope scope) {
    return (namespace.isEmpty() || namespace.equals(scope.namespace()))
        && (kind == null || kind.equals(scope.kind()));
  }

  private static State stateNamed(String name) {
    List<State> states = List.of(State.values());
    String names = Words.anyOf(states.stream().map(JobView::spell).toList());
    return Words.match(name, states)
        .orElseThrow(() -> new BadParameterException("state", name, "use " + names));
  }
}
