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

/**
 * Keeps the cached jobs sorted by namespace, name and kind, so that they can be listed page by
 * page. The operator's event loop owns it.
 */
public final class JobIndex implements JobCache.Listener {
  private static final Comparator<JobKey> ORDER =
      Comparator.comparing(JobKey::namespace)
          .thenComparing(JobKey::name)
          .thenComparing(JobKey::kind);

  private final NavigableMap<JobKey, Job> jobs = new TreeMap<>(ORDER);
  private final Map<JobScope, Integer> jobCountByScope = new HashMap<>();

  private JobIndex() {}

  /** Creates an index of the cache's jobs, and keeps it up to date from now on. */
  public static JobIndex over(JobCache cache) {
    JobIndex index = new JobIndex();
    cache.jobs().forEach(job -> index.jobChanged(null, job));
    cache.listen(index);
    return index;
  }

  /**
   * One page of jobs. It is immutable, so any thread may render it.
   *
   * @param next the cursor of the next page, or null on the last page
   */
  public record Page(List<Job> jobs, @Nullable String next) {
    public ObjectNode toJson() {
      ObjectNode page = Json.object();
      page.putArray("items").addAll(jobs.stream().map(JobView::summary).toList());
      return page.put("next", next);
    }
  }

  /**
   * Returns the page that the query asks for. It has a cursor only if another visible job follows,
   * so the cursor reveals nothing about jobs that the caller may not see.
   */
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

  /** Returns the scopes that have jobs and that the filter includes. */
  public List<JobScope> scopes(JobFilter filter) {
    return jobCountByScope.keySet().stream().filter(filter::includes).toList();
  }

  @Override
  public void jobChanged(@Nullable Job before, @Nullable Job after) {
    if (after != null && jobs.put(after.id().key(), after) == null) {
      jobCountByScope.merge(JobScope.of(after), 1, Integer::sum);
    } else if (after == null && before != null && jobs.remove(before.id().key()) != null) {
      jobCountByScope.computeIfPresent(
          JobScope.of(before), (scope, count) -> count > 1 ? count - 1 : null);
    }
  }

  @Override
  public void childrenChanged(JobKey job) {}
}
