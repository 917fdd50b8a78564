package io.coxswain.view;

import io.coxswain.cache.JobCache;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists the cached jobs page by page, by namespace, name and kind. It reads the cache's own index,
 * so it may be used only on the operator's event loop.
 */
public final class JobIndex {
  private final JobCache cache;

  private JobIndex(JobCache cache) {
    this.cache = cache;
  }

  public static JobIndex over(JobCache cache) {
    return new JobIndex(cache);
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

    for (Job job : cache.jobsAfter(query.after())) {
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
    return cache.namespacesByKind().entrySet().stream()
        .flatMap(
            kind ->
                kind.getValue().stream().map(namespace -> new JobScope(kind.getKey(), namespace)))
        .filter(filter::includes)
        .toList();
  }
}
