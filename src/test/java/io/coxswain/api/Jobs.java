package io.coxswain.api;

import io.coxswain.fixture.Sample;
import io.coxswain.fixture.Scene;
import io.coxswain.job.Condition;
import io.coxswain.job.Job;
import io.coxswain.job.JobId;
import io.coxswain.job.Json;
import io.coxswain.job.Spec;
import io.coxswain.job.State;
import io.coxswain.job.Status;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Jobs in any state and number, made without a cluster. */
public final class Jobs {
  private static final Spec SPEC = Sample.workers(4, "Never").read().spec();
  private static final AtomicInteger VERSION = new AtomicInteger();

  private Jobs() {}

  public static Job of(String namespace, String kind, String name, State state, String cause) {
    JobId id = new JobId(JobFilter.kindNamed(kind), namespace, name, namespace + kind + name);
    Condition condition = new Condition(state.condition(), "True", "", cause, null, Scene.START);
    Status status = new Status(List.of(condition), Map.of(), null, null, null, null, Map.of());
    return new Job(id, VERSION.incrementAndGet(), 1, Scene.START, false, SPEC, status);
  }

  public static Job of(String name, State state, String cause) {
    return of("ml", "TFJob", name, state, cause);
  }

  /** Named from {@code job-00000}, over twenty namespaces and every state. */
  public static List<Job> many(int count, String cause) {
    return IntStream.range(0, count)
        .mapToObj(
            n ->
                of(
                    "team-" + n % 20,
                    "TFJob",
                    "job-%05d".formatted(n),
                    List.of(State.values()).get(n % 6),
                    cause))
        .toList();
  }

  /** The names of a page's jobs. */
  static List<String> names(JsonNode page) {
    return page.path("items").valueStream().map(job -> Json.text(job, "name")).toList();
  }
}
