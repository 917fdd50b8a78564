package io.coxswain.cli.local;

import static io.coxswain.cli.local.ShellJobs.job;
import static io.coxswain.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.RecordedJob;
import io.coxswain.history.timeline.Gaps;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.JobState;
import io.coxswain.view.JobFilter;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the history that the runs of {@code local} share, on the packaged jar. */
class LocalHistoryIT {
  private static final ResourceKind TFJOB = JobFilter.kindNamed("TFJob");

  @Test
  void aRunEndsItsOwnJobsAndThoseOfAKilledRunButNotThoseOfOneBesideIt(@TempDir Path directory)
      throws Exception {
    Instant yesterday = Instant.now().minus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);
    Path file = Invocation.dataHome(directory).resolve("coxswain/history.db");
    Files.writeString(
        directory.resolve("job.yaml"), job("{name: own}", "echo began; exec sleep 600"));
    try (HistoryStore store = new HistoryStore(new HistoryUrl.Embedded(file))) {
      for (String name : List.of("killed", "beside")) {
        new SampleRecord(SampleRecord.job("default", name, JobState.RUNNING, yesterday).read())
            .writeTo(store);
      }
      List<String> beside = List.of(find(store, "beside").uid());
      // The time is ahead, since nothing confirms the job again however slowly the run starts.
      store.confirm(beside, Instant.now().plusSeconds(600), Instant.EPOCH);

      try (Invocation run = new Invocation(directory, "local", "job.yaml")) {
        URI page = URI.create(run.awaitOutput("shown at (\\S+)\\?"));
        run.awaitOutput("\\| (began)\n");
        eventually(() -> assertThat(find(store, "killed").deleted()).isEqualTo(yesterday));
        eventually(() -> assertThat(store.spans(find(store, "own"))).isNotEmpty());
        assertThat(find(store, "beside").deleted()).isNull();
        // The plot library comes from another jar, which the packaging could leave out.
        assertThat(page.resolve("assets/uplot.js").toURL().openStream())
            .asString(UTF_8)
            .contains("uPlot");

        // An earlier run may have recorded a kind that this one has no CRD for.
        HttpURLConnection logs =
            (HttpURLConnection)
                page.resolve("api/v1/jobs/default/trainjob/earlier/logs").toURL().openConnection();
        logs.setRequestProperty("Authorization", "Bearer " + run.awaitOutput("token=(\\w+)\n"));
        assertThat(logs.getResponseCode()).as("allowed, but not found").isEqualTo(404);

        run.pressCtrlC();
        run.assertExitsWith(130);
      }

      RecordedJob own = find(store, "own");
      assertThat(own.deleted()).isNotNull();
      assertThat(Gaps.of(own.timeline(), own.created(), own.deleted())).isEmpty();
      assertThat(store.logs(own, 0)).extracting(RunLog::text).containsExactly("began");
    }
  }

  private static RecordedJob find(HistoryStore store, String name) {
    Optional<RecordedJob> job = store.find(TFJOB, "default", name, "");
    assertThat(job).as(name).isPresent();
    return job.orElseThrow();
  }
}
