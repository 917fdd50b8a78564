package io.coxswain.view;

import io.coxswain.cache.JobCache;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The cache's jobs in order of namespace, name and kind. It belongs to the cache's event loop. */
public final class JobIndex implements JobCache.Listener {
  private static final Comparator<JobKey> ORDER =
      Comparator.comparing(JobKey::namespace)
          .thenComparing(JobKey::name)
          .thenComparing(JobKey::kind);

  private final NavigableMap<JobKey, Job> jobs = new TreeMap<>(ORDER);
  private final Map<JobScope, Integer> jobsByScope = new HashMap<>();

  private JobIndex() {}

  /** An index that follows the cache from now on. */
  public static JobIndex over(JobCache cache) {
    JobIndex index = new JobIndex();
    cache.jobs().forEach(job -> index.jobChanged(null, job));
    cache.listen(index);
    return index;
  }

  /** Some jobs, and the cursor of those that follow. Immutable, so any thread may render it. */
  public record Page(List<Job> jobs, @Nullable String next) {
    /** {@code {"items": [...], "next": ...}}, where next is null on the last page. */
    public ObjectNode toJson() {
      ObjectNode page = Json.object();
      page.putArray("items").addAll(jobs.stream().map(JobView::summary).toList());
      return page.put("next", next);
    }
  }

  public Page select(JobQuery query, Predicate<Job> visible) {
    List<Job> found = new ArrayList<>();
    JobKey after = query.after();
    for (Job job : (after == null ? jobs : jobs.tailMap(after, false)).values()) {
      if (query.filter().matches(job) && visible.test(job)) {
        if (found.size() == query.limit()) {
          JobKey last = found.get(found.size() - 1).id().key();
          return new Page(List.copyOf(found), JobQuery.cursorAfter(last));
        }
        found.add(job);
      }
    }
    return new Page(List.copyOf(found), null);
  }

  /** The scopes in which a filter could find a job. */
  public List<JobScope> scopes(JobFilter filter) {
    return jobsByScope.keySet().stream().filter(filter::reaches).toList();
  }

  @Override
  public void jobChanged(@Nullable Job before, @Nullable Job after) {
    if (after != null && jobs.put(after.id().key(), after) == null) {
      jobsByScope.merge(JobScope.of(after), 1, Integer::sum);
    } else if (after == null && before != null && jobs.remove(before.id().key()) != null) {
      jobsByScope.computeIfPresent(
          JobScope.of(before), (scope, count) -> count > 1 ? count - 1 : null);
    }
  }

  @Override
  public void childrenChanged(JobKey job) {}
}
