package io.coxswain.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.job.Job;
import io.coxswain.job.State;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecentOutcomesTest {
  private final Job job = Jobs.of("job", State.FAILED, "Out of memory");
  private long now;
  private final RecentOutcomes outcomes = new RecentOutcomes(() -> now);

  @Test
  void anOutcomeIsKeptForItsLifetime() {
    outcomes.jobDeleted(job);

    now = RecentOutcomes.LIFETIME.toNanos() - 1;
    assertThat(outcomes.find(job.id().key(), job.id().uid())).contains(JobView.summary(job));
    assertThat(outcomes.find(job.id().key(), "")).isPresent();
    now++;
    assertThat(outcomes.find(job.id().key(), job.id().uid())).isEmpty();
    assertThat(outcomes.find(job.id().key(), "")).isEmpty();
  }

  @Test
  void theOldestOutcomeMakesRoom() {
    List<Job> jobs =
        IntStream.rangeClosed(0, RecentOutcomes.MAX_JOBS)
            .mapToObj(n -> Jobs.of("job-" + n, State.SUCCEEDED, ""))
            .toList();

    jobs.forEach(outcomes::jobDeleted);

    assertThat(jobs)
        .filteredOn(each -> outcomes.find(each.id().key(), each.id().uid()).isEmpty())
        .containsExactly(jobs.get(0));
  }

  @Test
  void aNameDoesNotStandForAnOlderJobOnceALaterOneWasDeletedUnfinished() {
    outcomes.jobDeleted(job);
    outcomes.jobDeleted(Jobs.of("job", State.RUNNING, ""));

    assertThat(outcomes.find(job.id().key(), "")).isEmpty();
  }

  @Test
  void aUidAnswersOnlyUnderItsOwnName() {
    outcomes.jobDeleted(job);

    Job other = Jobs.of("other", State.FAILED, "");
    assertThat(outcomes.find(other.id().key(), job.id().uid())).isEmpty();
  }
}
