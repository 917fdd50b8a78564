package io.coxswain.operator.gc;

import static io.coxswain.testing.Fuzz.oneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.testing.Fuzz;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Compares the GC's schedule with a plain model, over random sequences of jobs that end. */
class ExpirySchedulePropertiesTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final int NEVER = Integer.MAX_VALUE;
  private static final List<Integer> TTLS = List.of(0, 1, 5, NEVER, NEVER);

  /** The administrator's settings, in seconds. */
  private record Rules(int afterSuccess, int afterFailure, int maxTtl, int limit) {
    RetentionPolicy retention() {
      return new RetentionPolicy(
          CleanPodPolicy.NONE, ttl(afterSuccess), ttl(afterFailure), ttl(maxTtl), limit);
    }

    private static Duration ttl(int seconds) {
      return seconds == NEVER ? Durations.NEVER : Duration.ofSeconds(seconds);
    }
  }

  /** A job that has ended. The version counts the writes to the API server. */
  private record Ended(
      String uid,
      String namespace,
      int version,
      int second,
      boolean succeeded,
      @Nullable Integer ownTtl,
      boolean managedElsewhere) {

    Job job() {
      SampleJob job =
          SampleJob.workers(1, "Never")
              .set(
                  "/metadata",
                  "{'name': 'j', 'namespace': '%s', 'uid': '%s', 'resourceVersion': '%d'}"
                      .formatted(namespace, uid, version))
              .set(
                  "/status/conditions",
                  "[{'type': '%s', 'status': 'True'}]"
                      .formatted(succeeded ? "Succeeded" : "Failed"))
              .set("/status/completionTime", "'" + START.plusSeconds(second) + "'")
              .runPolicy("ttlSecondsAfterFinished", String.valueOf(ownTtl));
      return (managedElsewhere ? job.runPolicy("managedBy", "'kueue.x-k8s.io/multikueue'") : job)
          .read();
    }
  }

  @Test
  void exactlyTheJobsThatTheModelNamesAreDue() {
    Fuzz.times(200, ExpirySchedulePropertiesTest::checkHistory);
  }

  private static void checkHistory(Random random) {
    Rules rules =
        new Rules(
            oneOf(random, TTLS),
            oneOf(random, TTLS),
            oneOf(random, List.of(3, NEVER, NEVER)),
            oneOf(random, List.of(0, 1, 2, 5, NEVER)));
    ExpirySchedule expiries = new ExpirySchedule(rules.retention());
    List<Ended> inOrderOfEnding = new ArrayList<>();
    int now = 0;
    for (int version = 1; version <= 40; version++) {
      now += random.nextInt(4) == 0 ? random.nextInt(3) : 0;
      Ended ended = randomJob(random, version, now);
      inOrderOfEnding.add(ended);
      FinishedJob.of(ended.job()).ifPresent(expiries::add);

      Set<String> due = dueByModel(rules, inOrderOfEnding, now);
      assertThat(expiries.due(START.plusSeconds(now)))
          .as("at second %d under %s, of %s", now, rules, inOrderOfEnding)
          .isEqualTo(due);

      // Some deletes are slow, and users delete jobs too.
      for (Ended job : List.copyOf(inOrderOfEnding)) {
        if (random.nextInt(due.contains(job.uid()) ? 2 : 40) == 0) {
          inOrderOfEnding.remove(job);
          FinishedJob.of(job.job()).ifPresent(expiries::remove);
        }
      }
    }
  }

  /** Expired jobs go. Of the rest, each namespace keeps those that ended last. */
  private static Set<String> dueByModel(Rules rules, List<Ended> inOrderOfEnding, int now) {
    Set<String> due = new HashSet<>();
    List<Ended> kept = new ArrayList<>();
    for (int index = inOrderOfEnding.size() - 1; index >= 0; index--) {
      Ended job = inOrderOfEnding.get(index);
      if (job.managedElsewhere()) {
        continue;
      }
      int byDefault = job.succeeded() ? rules.afterSuccess() : rules.afterFailure();
      int ttl = Math.min(job.ownTtl() == null ? byDefault : job.ownTtl(), rules.maxTtl());
      long newer = kept.stream().filter(each -> each.namespace().equals(job.namespace())).count();
      if (now - job.second() >= ttl || (job.ownTtl() == null && newer >= rules.limit())) {
        due.add(job.uid());
      } else if (job.ownTtl() == null) {
        kept.add(job);
      }
    }
    return due;
  }

  private static Ended randomJob(Random random, int version, int now) {
    return new Ended(
        Long.toHexString(random.nextLong()),
        oneOf(random, List.of("ml", "ml", "other")),
        version,
        now,
        random.nextBoolean(),
        random.nextInt(5) == 0 ? Integer.valueOf(random.nextInt(6)) : null,
        random.nextInt(10) == 0);
  }
}
