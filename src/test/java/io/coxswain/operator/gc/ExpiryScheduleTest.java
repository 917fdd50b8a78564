package io.coxswain.operator.gc;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExpiryScheduleTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  @Test
  void aJobIsDueAtItsExpiryAndNoSooner() {
    ExpirySchedule expiries = new ExpirySchedule(RetentionPolicy.KEEP_ALL);
    expiries.add(withTtl("late", 0, 20));
    expiries.add(withTtl("early", 5, 5));
    expiries.add(withTtl("twin", 0, 10));

    assertThat(expiries.due(at(10).minusNanos(1))).isEmpty();
    assertThat(expiries.nextAfter(START)).contains(at(10));
    assertThat(expiries.due(at(10))).containsExactly("early", "twin");
    assertThat(expiries.nextAfter(at(10))).contains(at(20));
    assertThat(expiries.nextAfter(at(20))).isEmpty();
  }

  @Test
  void jobsThatNoRuleConcernsAreNotKept() {
    assertThat(new ExpirySchedule(RetentionPolicy.KEEP_ALL).add(read(finished("ml", "j", 0))))
        .isFalse();

    assertThat(
            FinishedJob.of(
                SampleJob.workers(1, "Never").runPolicy("ttlSecondsAfterFinished", 0).read()))
        .isEmpty();
    assertThat(
            FinishedJob.of(
                finished("ml", "j", 0)
                    .runPolicy("managedBy", "'kueue.x-k8s.io/multikueue'")
                    .read()))
        .isEmpty();
  }

  @Test
  void anEditedTtlIsNotInTheScheduleUntilTheNewVersionIsAdded() {
    ExpirySchedule expiries = new ExpirySchedule(RetentionPolicy.KEEP_ALL);
    FinishedJob before = withTtl("j", 0, 10);
    FinishedJob after = withTtl("j", 0, 60);
    expiries.add(before);
    assertThat(expiries.contains(before)).isTrue();
    assertThat(expiries.contains(after)).isFalse();

    expiries.remove(before);
    expiries.add(after);
    assertThat(expiries.contains(after)).isTrue();
    assertThat(expiries.due(at(59))).isEmpty();
  }

  @Test
  void eachNamespaceLosesItsOldestWhateverTheOrderOfArrival() {
    ExpirySchedule expiries = keeping(2);
    FinishedJob newest = read(finished("ml", "newest", 40));
    Stream.of(
            newest,
            read(finished("ml", "old", 20)),
            read(finished("ml", "new", 30)),
            read(finished("ml", "oldest", 10)),
            read(finished("other", "alone", 0)),
            withTtl("own-ttl", 0, 1_000))
        .forEach(expiries::add);
    assertThat(expiries.due(at(50))).containsExactly("oldest", "old");

    expiries.remove(newest);
    assertThat(expiries.due(at(50))).containsExactly("oldest");
  }

  @Test
  void aJobThatGetsATtlOfItsOwnIsNoLongerSurplus() {
    ExpirySchedule expiries = keeping(0);
    FinishedJob plain = read(finished("ml", "j", 0));
    expiries.add(plain);
    assertThat(expiries.contains(plain)).isTrue();
    assertThat(expiries.contains(withTtl("j", 0, 60))).isFalse();

    expiries.remove(plain);
    assertThat(expiries.contains(plain)).isFalse();
    assertThat(expiries.due(at(1))).isEmpty();
  }

  @Test
  void jobsThatHaveExpiredDoNotCountTowardsTheLimit() {
    ExpirySchedule expiries =
        new ExpirySchedule(
            new RetentionPolicy(
                CleanPodPolicy.NONE, Durations.NEVER, Duration.ZERO, Durations.NEVER, 1));
    expiries.add(read(finished("ml", "success", 0)));
    expiries.add(
        read(
            finished("ml", "failure", 1)
                .set("/status/conditions", "[{'type': 'Failed', 'status': 'True'}]")));
    assertThat(expiries.due(at(1))).containsExactly("failure");
  }

  @Test
  void withinOneSecondTheJobWhoseEndWasStoredFirstGoesFirst() {
    ExpirySchedule expiries = keeping(1);
    expiries.add(read(finished("ml", "z-earlier", 0).set("/metadata/resourceVersion", "'9'")));
    expiries.add(read(finished("ml", "a-later", 0).set("/metadata/resourceVersion", "'10'")));
    assertThat(expiries.due(at(1))).containsExactly("z-earlier");
  }

  private static ExpirySchedule keeping(int limit) {
    return new ExpirySchedule(
        new RetentionPolicy(
            CleanPodPolicy.NONE, Durations.NEVER, Durations.NEVER, Durations.NEVER, limit));
  }

  private static FinishedJob withTtl(String uid, int finishedAt, int ttl) {
    return read(finished("ml", uid, finishedAt).runPolicy("ttlSecondsAfterFinished", ttl));
  }

  private static SampleJob finished(String namespace, String uid, int second) {
    return SampleJob.workers(1, "Never")
        .set("/metadata", "{'name': 'j', 'namespace': '%s', 'uid': '%s'}".formatted(namespace, uid))
        .set("/status/conditions", "[{'type': 'Succeeded', 'status': 'True'}]")
        .set("/status/completionTime", "'" + at(second) + "'");
  }

  private static FinishedJob read(SampleJob sample) {
    return FinishedJob.of(sample.read()).orElseThrow();
  }

  private static Instant at(int second) {
    return START.plusSeconds(second);
  }
}
