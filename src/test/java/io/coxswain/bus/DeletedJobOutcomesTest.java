package io.coxswain.bus;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.view.JobView;
import io.coxswain.view.SampleJobs;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeletedJobOutcomesTest {
  private final Job job = SampleJobs.of("job", JobState.FAILED, "Out of memory");
  private long now;
  private final DeletedJobOutcomes outcomes = new DeletedJobOutcomes(() -> now);

  @Test
  void anOutcomeExpiresAfterItsTtl() {
    outcomes.jobDeleted(job);

    now = DeletedJobOutcomes.TTL.toNanos() - 1;
    assertThat(outcomes.find(job.id().key(), job.id().uid())).contains(JobView.summary(job));
    assertThat(outcomes.find(job.id().key(), "")).isPresent();
    now++;
    assertThat(outcomes.find(job.id().key(), job.id().uid())).isEmpty();
    assertThat(outcomes.find(job.id().key(), "")).isEmpty();
  }

  @Test
  void theOldestOutcomeIsEvictedAtTheLimit() {
    List<Job> jobs =
        IntStream.rangeClosed(0, DeletedJobOutcomes.MAX_JOBS)
            .mapToObj(n -> SampleJobs.of("job-" + n, JobState.SUCCEEDED, ""))
            .toList();

    jobs.forEach(outcomes::jobDeleted);

    assertThat(jobs)
        .filteredOn(each -> outcomes.find(each.id().key(), each.id().uid()).isEmpty())
        .containsExactly(jobs.get(0));
  }

  @Test
  void aLookupByNameFindsNothingIfTheLastJobWasDeletedUnfinished() {
    outcomes.jobDeleted(job);
    outcomes.jobDeleted(SampleJobs.of("job", JobState.RUNNING, ""));

    assertThat(outcomes.find(job.id().key(), "")).isEmpty();
  }

  @Test
  void aLookupByUidMustMatchTheNameToo() {
    outcomes.jobDeleted(job);

    Job other = SampleJobs.of("other", JobState.FAILED, "");
    assertThat(outcomes.find(other.id().key(), job.id().uid())).isEmpty();
  }
}
