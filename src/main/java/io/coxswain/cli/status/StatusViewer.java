package io.coxswain.cli.status;

import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import io.coxswain.view.JobView;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Prints jobs once, or again as they change. A watch ends when nobody reads its output. */
public record StatusViewer(
    WatchedJobs live, StatusPrinter display, RetentionPolicy retention, PrintWriter out) {

  /** Returns whether there was any job to list. */
  public boolean list(Predicate<Job> filter) {
    List<ObjectNode> summaries = live.jobs().stream().filter(filter).map(JobView::summary).toList();
    print(display.list(summaries));
    return !summaries.isEmpty();
  }

  /** A job that leaves the filter is shown a last time, as it now is. */
  public void watchList(Predicate<Job> filter) throws InterruptedException {
    Map<String, ObjectNode> shown = new HashMap<>();
    while (!out.checkError()) {
      List<ObjectNode> changed = new ArrayList<>();
      Map<String, ObjectNode> matching = new HashMap<>();
      for (Job job : live.jobs()) {
        ObjectNode before = shown.remove(job.id().uid());
        ObjectNode now = JobView.summary(job);
        if (filter.test(job)) {
          matching.put(job.id().uid(), now);
        }
        if (!now.equals(before) && (before != null || filter.test(job))) {
          changed.add(now);
        }
      }
      print(display.changes(changed, List.copyOf(shown.values())));
      shown = matching;
      live.awaitChange();
    }
  }

  public void tell(Job job) throws InterruptedException {
    print(display.story(detail(job)));
  }

  /** Follows a job until it ends or is deleted, and returns whether it succeeded. */
  public boolean watch(Job first) throws InterruptedException {
    JsonNode shown = Json.object();
    Job job = first;
    while (!out.checkError()) {
      JsonNode now = detail(job);
      if (!now.equals(shown)) {
        print(display.update(now, false));
        shown = now;
      }
      if (job.isFinished()) {
        break;
      }
      live.awaitChange();
      Optional<Job> next = live.find(first.id());
      if (next.isEmpty()) {
        print(display.update(shown, true));
        break;
      }
      job = next.get();
    }
    return job.status().state() == JobState.SUCCEEDED;
  }

  private JsonNode detail(Job job) throws InterruptedException {
    return JobView.detail(job, live.pods(), retention, live.failureLogs(job.id()));
  }

  private void print(List<String> lines) {
    lines.forEach(line -> out.print(line + "\n"));
    out.flush();
  }
}
