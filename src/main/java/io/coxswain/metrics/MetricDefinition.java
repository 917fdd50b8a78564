package io.coxswain.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Defines every metric that Coxswain itself exports. Dashboards and alerts depend on these names,
 * types and labels, so none of them may change.
 */
public enum MetricDefinition {
  CREATED(
      Type.COUNTER,
      "training_operator_jobs_created_total",
      "Jobs that were given their first status",
      "job_namespace framework"),
  SUCCEEDED(
      Type.COUNTER,
      "training_operator_jobs_successful_total",
      "Jobs that succeeded",
      "job_namespace framework"),
  FAILED(
      Type.COUNTER,
      "training_operator_jobs_failed_total",
      "Jobs that failed",
      "job_namespace framework"),
  RESTARTED(
      Type.COUNTER,
      "training_operator_jobs_restarted_total",
      "Restarts of a container, a pod or a whole job",
      "job_namespace framework"),
  DELETED(
      Type.COUNTER,
      "training_operator_jobs_deleted_total",
      "Finished jobs that the operator deleted",
      "job_namespace framework"),
  JOBS(
      Type.GAUGE,
      "coxswain_jobs",
      "Jobs that exist, whichever replica serves them",
      "job_namespace framework state"),
  AWAITING_NODE(
      Type.GAUGE,
      "coxswain_jobs_awaiting_lost_node",
      "Jobs that wait until somebody confirms that a lost node is off",
      "job_namespace framework"),
  AVOIDING_NODE(
      Type.GAUGE,
      "coxswain_node_avoiding_jobs",
      "Unfinished jobs that avoid a node, because their failures began there",
      "node"),
  RESTARTS(Type.COUNTER, "coxswain_job_restarts_total", "Restarts, by cause", "framework cause"),
  RESTARTS_BY_REASON(
      Type.COUNTER,
      "coxswain_job_restarts_by_reason_total",
      "Restarts of a container, a pod or a whole job, by reason code",
      "framework reason"),
  FINISHED(
      Type.COUNTER,
      "coxswain_jobs_finished_total",
      "Jobs that succeeded or failed, by reason code",
      "framework state reason"),
  TIME_TO_START(
      Type.HISTOGRAM,
      "coxswain_job_start_seconds",
      "From a job's creation or resume until every replica has run",
      "framework"),
  TIME_TO_RECOVER(
      Type.HISTOGRAM,
      "coxswain_job_recovery_seconds",
      "From a job's becoming Restarting until its replacements have run",
      "framework"),
  ACCELERATOR_TIME(
      Type.COUNTER,
      "coxswain_accelerator_seconds_total",
      "The time for which jobs held accelerators, by what it was spent on",
      "job_namespace framework phase"),
  POD_TIME(
      Type.COUNTER,
      "coxswain_pod_seconds_total",
      "The time for which jobs' pods held their nodes, by what it was spent on",
      "job_namespace framework phase"),
  HISTORY_UP(
      Type.GAUGE,
      "coxswain_history_up",
      "1 if this replica's last write to the history worked",
      ""),
  HISTORY_LAG(
      Type.GAUGE,
      "coxswain_history_lag_seconds",
      "How long this replica's oldest unwritten record has waited",
      ""),
  HISTORY_SIZE(Type.GAUGE, "coxswain_history_size_bytes", "The size of the history's records", ""),
  HISTORY_DROPPED(
      Type.COUNTER,
      "coxswain_history_dropped_total",
      "Records that were given up, because too many waited for the database",
      "record"),
  COLLECTED(
      Type.COUNTER,
      "coxswain_gc_deletions_total",
      "Finished jobs that the operator deleted, by outcome",
      "state"),
  PASS_TIME(
      Type.HISTOGRAM,
      "coxswain_reconcile_seconds",
      "The length of a pass over one job, with the requests that it waits for",
      ""),
  QUEUE_DELAY(
      Type.HISTOGRAM,
      "coxswain_reconcile_delay_seconds",
      "From a job's needing a pass until the pass begins",
      ""),
  PASS_ERRORS(
      Type.COUNTER, "coxswain_reconcile_errors_total", "Passes that ended in an exception", ""),
  REQUESTS(
      Type.COUNTER,
      "coxswain_api_requests_total",
      "Requests to the Kubernetes API server that have ended",
      "verb code"),
  SHARDS_HELD(Type.GAUGE, "coxswain_shards_held", "Shards whose jobs this replica serves", ""),
  SHARDS(Type.GAUGE, "coxswain_shards", "Shards that the jobs are spread over", ""),
  UNSERVED(
      Type.GAUGE,
      "coxswain_unserved",
      "1 while a kind of job, or some of the shards, should be served and is not",
      "subject"),
  READY(Type.GAUGE, "coxswain_ready", "1 while this replica's caches are full and it serves", "");

  /** The metric's type in Prometheus. */
  public enum Type {
    COUNTER,
    GAUGE,
    HISTOGRAM
  }

  private final Type type;
  private final String id;
  private final String help;
  private final String labels;

  MetricDefinition(Type type, String id, String help, String labels) {
    this.type = type;
    this.id = id;
    this.help = help;
    this.labels = labels;
  }

  public Type type() {
    return type;
  }

  /** Returns the metric's name in a scrape. */
  public String id() {
    return id;
  }

  public List<String> labels() {
    return labels.isEmpty() ? List.of() : List.of(labels.split(" ", -1));
  }

  Counter counter(MeterRegistry registry, String... values) {
    return Counter.builder(id).description(help).tags(tags(values)).register(registry);
  }

  /** The supplier is called on a worker thread, during a scrape. */
  Gauge gauge(MeterRegistry registry, Supplier<Number> value, String... values) {
    return Gauge.builder(id, value).description(help).tags(tags(values)).register(registry);
  }

  Timer histogram(MeterRegistry registry, List<Duration> buckets, String... values) {
    return Timer.builder(id)
        .description(help)
        .tags(tags(values))
        .serviceLevelObjectives(buckets.toArray(Duration[]::new))
        .register(registry);
  }

  private Tags tags(String[] values) {
    List<String> names = labels();
    Tags tags = Tags.empty();
    for (int each = 0; each < names.size(); each++) {
      tags = tags.and(names.get(each), values[each]);
    }
    return tags;
  }
}
