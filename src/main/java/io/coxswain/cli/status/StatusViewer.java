package io.coxswain.cli.status;

import io.coxswain.cli.client.WatchedJobs;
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
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Prints jobs once, or again whenever they change. A watch ends when its output is closed. */
record StatusViewer(
    WatchedJobs watched, StatusPrinter printer, RetentionPolicy retention, PrintWriter out) {

  /** Returns whether there was any job to list. */
  boolean list(Predicate<Job> filter, UnaryOperator<List<ObjectNode>> order) {
    List<ObjectNode> summaries =
        watched.jobs().stream().filter(filter).map(JobView::summary).toList();
    print(printer.list(order.apply(summaries)));
    return !summaries.isEmpty();
  }

  /**
   * Prints each change to the list. A job that stops matching the filter is printed once more, in
   * its new state.
   */
  void watchList(Predicate<Job> filter) throws InterruptedException {
    Map<String, ObjectNode> shown = new HashMap<>();
    while (!out.checkError()) {
      List<ObjectNode> changed = new ArrayList<>();
      Map<String, ObjectNode> matching = new HashMap<>();
      for (Job job : watched.jobs()) {
        ObjectNode before = shown.remove(job.id().uid());
        ObjectNode now = JobView.summary(job);
        if (filter.test(job)) {
          matching.put(job.id().uid(), now);
        }
        if (!now.equals(before) && (before != null || filter.test(job))) {
          changed.add(now);
        }
      }
      print(printer.changes(changed, List.copyOf(shown.values())));
      shown = matching;
      watched.awaitChange();
    }
  }

  void showDetails(Job job) throws InterruptedException {
    print(printer.details(detail(job)));
  }

  /** Follows a job until it ends or is deleted, and returns whether it succeeded. */
  boolean watch(Job first) throws InterruptedException {
    JsonNode shown = Json.object();
    Job job = first;
    while (!out.checkError()) {
      JsonNode now = detail(job);
      if (!now.equals(shown)) {
        print(printer.update(now, false));
        shown = now;
      }
      if (job.isFinished()) {
        break;
      }
      watched.awaitChange();
      Optional<Job> next = watched.find(first.id());
      if (next.isEmpty()) {
        print(printer.update(shown, true));
        break;
      }
      job = next.get();
    }
    return job.status().state() == JobState.SUCCEEDED;
  }

  private JsonNode detail(Job job) throws InterruptedException {
    return JobView.detail(job, watched.pods(), retention, watched.failureLogs(job.id()));
  }

  private void print(List<String> lines) {
    lines.forEach(line -> out.print(line + "\n"));
    out.flush();
  }
}
