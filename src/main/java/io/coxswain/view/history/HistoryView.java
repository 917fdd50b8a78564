package io.coxswain.view.history;

import io.coxswain.history.logs.RunLog;
import io.coxswain.history.store.ListedJob;
import io.coxswain.history.store.OutcomeFeed;
import io.coxswain.history.store.RecordedJob;
import io.coxswain.history.timeline.AttemptSummary;
import io.coxswain.history.timeline.ElapsedTime;
import io.coxswain.history.timeline.Interruption;
import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.Phase;
import io.coxswain.history.timeline.PhaseTotals;
import io.coxswain.history.timeline.SeriesPoint;
import io.coxswain.history.timeline.Span;
import io.coxswain.history.timeline.StatusFacts;
import io.coxswain.history.timeline.Timeline;
import io.coxswain.history.timeline.Usage;
import io.coxswain.text.Json;
import io.coxswain.view.JobView;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Renders the history as JSON. Fields may be added but never removed. */
public final class HistoryView {
  private HistoryView() {}

  /** Takes one job more than the limit as the sign that another page follows. */
  public static ObjectNode page(List<ListedJob> jobs, int limit) {
    ObjectNode page = Json.object();
    page.putArray("items").addAll(jobs.stream().limit(limit).map(HistoryView::item).toList());
    return page.put("next", jobs.size() > limit ? jobs.get(limit - 1).cursor() : null);
  }

  public static ObjectNode outcomes(OutcomeFeed.Page feed) {
    ObjectNode page = Json.object();
    page.putArray("items")
        .addAll(feed.jobs().stream().map(job -> item(job).put("cursor", job.cursor())).toList());
    return page.put("next", feed.next()).put("more", feed.more());
  }

  public static ObjectNode detail(RecordedJob job) {
    return job.detail().put("deletionTime", time(job.deleted()));
  }

  /** Renders the course of one job. */
  public static ObjectNode course(
      String uid, Timeline timeline, List<Span> spans, List<Period> gaps) {
    Usage usage = Usage.of(spans, new Period(Instant.MIN, Instant.MAX));
    ObjectNode view = Json.object().put("uid", uid);
    view.putArray("attempts")
        .addAll(AttemptSummary.of(timeline, spans).stream().map(HistoryView::attempt).toList());
    view.putArray("restarts")
        .addAll(
            timeline.status().interruptions().stream()
                .filter(each -> each.type() != Interruption.Type.FAILURE)
                .map(HistoryView::restart)
                .toList());
    view.putArray("series").addAll(timeline.series().stream().map(HistoryView::point).toList());
    view.set("time", phases(ElapsedTime.of(timeline, spans, gaps)));
    view.set("acceleratorHours", phases(usage.acceleratorHours()));
    view.set("podHours", phases(usage.podHours()));
    return view.set("gaps", periods(gaps));
  }

  /**
   * Renders an attempt's logs, culprit first.
   *
   * @param live the runs whose text has just come from their kubelets
   */
  public static ObjectNode logs(
      int attempt, Collection<RunLog> logs, Predicate<RunLog.Key> blamed, Set<RunLog.Key> live) {
    ObjectNode view = Json.object().put("attempt", attempt);
    ArrayNode items = view.putArray("items");
    logs.stream()
        .sorted(RunLog.culpritsFirst(blamed))
        .forEach(
            log ->
                items
                    .addObject()
                    .put("replica", log.replica())
                    .put("pod", log.key().pod())
                    .put("node", emptyToNull(log.node()))
                    .put("container", log.key().container())
                    .put("culprit", log.isCulprit(blamed))
                    .put("live", live.contains(log.key()))
                    .put("exitCode", log.exitCode())
                    .put("truncated", log.truncated())
                    .put("text", log.printable()));
    return view;
  }

  static ObjectNode phases(PhaseTotals totals) {
    ObjectNode view = Json.object();
    for (Phase phase : Phase.values()) {
      view.put(phase.text(), totals.of(phase));
    }
    return view.put("total", totals.total());
  }

  static ArrayNode periods(List<Period> periods) {
    ArrayNode views = Json.MAPPER.createArrayNode();
    periods.forEach(
        period -> views.addObject().put("from", time(period.from())).put("to", time(period.to())));
    return views;
  }

  private static ObjectNode item(ListedJob job) {
    return job.summary()
        .put("deletionTime", time(job.deleted()))
        .set("acceleratorHours", phases(job.acceleratorHours()));
  }

  private static ObjectNode attempt(AttemptSummary attempt) {
    StatusFacts.Ending ending = attempt.ending();
    ObjectNode view =
        Json.object()
            .put("number", attempt.number())
            .put("startTime", time(attempt.start()))
            .put("trainingStartTime", time(attempt.trainingStart()))
            .put("endTime", ending == null ? null : time(ending.time()))
            .put("outcome", ending == null ? null : JobView.displayName(ending.outcome()))
            .put("reason", ending == null ? null : emptyToNull(ending.reason()))
            .put("cause", ending == null ? null : emptyToNull(ending.cause()))
            .put("pod", ending == null ? null : emptyToNull(ending.pod()))
            .put("node", ending == null ? null : emptyToNull(ending.node()));
    attempt.nodes().forEach(view.putArray("nodes")::add);
    return view.put("accelerators", attempt.accelerators())
        .put("firstStep", attempt.firstStep())
        .put("lastStep", attempt.lastStep());
  }

  private static ObjectNode restart(Interruption restart) {
    return Json.object()
        .put("time", time(restart.time()))
        .put("attempt", restart.attempt())
        .put("pod", emptyToNull(restart.pod()))
        .put("node", emptyToNull(restart.node()))
        .put("reason", emptyToNull(restart.reason()))
        .put("cause", restart.cause())
        .put("step", restart.step());
  }

  private static ObjectNode point(SeriesPoint point) {
    return Json.object()
        .put("time", time(point.time()))
        .put("attempt", point.attempt())
        .put("step", point.step())
        .put("epoch", point.epoch())
        .put("loss", point.loss());
  }

  private static @Nullable String time(@Nullable Instant time) {
    return time == null ? null : time.toString();
  }

  private static @Nullable String emptyToNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
