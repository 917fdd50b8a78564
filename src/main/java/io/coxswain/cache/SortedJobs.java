package io.coxswain.cache;

import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Indexes the cached jobs for paged lists. The cache updates it in the same step as its own maps,
 * so a list is never older than a read of one job. The operator's event loop owns it.
 */
final class SortedJobs {
  private static final Comparator<JobKey> ORDER =
      Comparator.comparing(JobKey::namespace)
          .thenComparing(JobKey::name)
          .thenComparing(JobKey::kind);

  private final NavigableMap<JobKey, Job> jobs = new TreeMap<>(ORDER);
  private final Map<ResourceKind, Map<String, Integer>> countsByNamespace = new HashMap<>();

  void put(Job job) {
    if (jobs.put(job.id().key(), job) == null) {
      countsOf(job).merge(job.id().namespace(), 1, Integer::sum);
    }
  }

  void remove(Job job) {
    if (jobs.remove(job.id().key()) != null) {
      countsOf(job)
          .computeIfPresent(job.id().namespace(), (unused, count) -> count > 1 ? count - 1 : null);
    }
  }

  Collection<Job> after(@Nullable JobKey key) {
    return Collections.unmodifiableCollection(
        (key == null ? jobs : jobs.tailMap(key, false)).values());
  }

  Map<ResourceKind, Set<String>> namespacesByKind() {
    Map<ResourceKind, Set<String>> namespaces = new HashMap<>();
    countsByNamespace.forEach((kind, counts) -> namespaces.put(kind, Set.copyOf(counts.keySet())));
    return namespaces;
  }

  private Map<String, Integer> countsOf(Job job) {
    return countsByNamespace.computeIfAbsent(job.id().kind(), unused -> new HashMap<>());
  }
}
