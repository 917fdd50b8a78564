package io.coxswain.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.SampleRecord;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class HistoryRoutesTest {
  private static final String JOB = "/api/v1/jobs/ml/tfjob/train";
  private static final Job FIRST =
      SampleRecord.job("ml", "train", JobState.SUCCEEDED, JobScenario.START)
          .set("/metadata/labels", "{'team': '-1+1'}")
          .read();
  private static final Job SECOND =
      SampleRecord.job("ml", "train", JobState.RUNNING, JobScenario.START.plusSeconds(86_400))
          .read();

  private static TestHttpServer server;
  private static ApiTestClient api;

  @BeforeAll
  static void start(@TempDir Path directory) {
    HistoryUrl url = new HistoryUrl.Embedded(directory.resolve("history.db"));
    try (HistoryStore store = new HistoryStore(url)) {
      new SampleRecord(FIRST)
          .attempt("30m", "1h", ReasonCode.STALLED, "")
          .attempt("20m", "1h", null, "done")
          .deleted()
          .writeTo(store);
      new SampleRecord(SECOND).writeTo(store);
    }
    server = new TestHttpServer(null, false, HttpTimings.DEFAULT, url);
    server.put(SECOND);
    api = new ApiTestClient(server.page(), "");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aUidFindsADeletedJobAlthoughAnotherHasItsName() {
    assertThat(api.json(JOB).path("deletionTime").isNull()).isTrue();
    assertThat(Json.text(api.json(JOB + "?uid=" + FIRST.id().uid()), "deletionTime"))
        .isEqualTo("2026-01-01T03:00:00Z");
    assertThat(Json.text(api.json(JOB + "/history"), "uid")).isEqualTo(SECOND.id().uid());
    assertThat(api.problem(JOB + "?uid=other", 404)).contains("with the UID other");
    assertThat(api.json("/api/v1/history").findValuesAsString("uid"))
        .containsExactly(SECOND.id().uid(), FIRST.id().uid());
  }

  @Test
  void aJobsCourseHasItsAttemptsItsStepsAndItsTime() {
    JsonNode course = api.json(JOB + "/history?uid=" + FIRST.id().uid());

    assertThat(course.path("time"))
        .isEqualTo(
            SampleJob.json(
                "{'starting': 1800.0, 'training': 7200.0, 'stalled': 600.0, 'recovering': 1200.0,"
                    + " 'total': 10800.0}"));
    assertThat(course.at("/attempts/0"))
        .hasToString(
            SampleJob.json(
                    """
                    {'number': 0, 'startTime': '2026-01-01T00:00:00Z', 'trainingStartTime': '2026-01-01T00:30:00Z',
                     'endTime': '2026-01-01T01:40:00Z', 'outcome': 'Failed', 'reason': 'Stalled',
                     'cause': 'Pod train-worker-1 on node gpu-1 failed', 'pod': 'train-worker-1', 'node': 'gpu-1',
                     'nodes': ['gpu-0', 'gpu-1'], 'accelerators': 16.0, 'firstStep': 1, 'lastStep': 361}
                    """)
                .toString());
    assertThat(course.path("series").size()).isBetween(250, 500);
  }

  @Test
  void usageAsCsvHoldsNoFormula() {
    assertThat(
            api.get(
                    "/api/v1/usage?from=2026-01-01&to=2026-01-01T02:00:00+01:00&groupBy=label:team&format=CSV")
                .body()
                .lines())
        .containsExactly(
            "label:team,jobs,accelerator_hours_starting,accelerator_hours_training,accelerator_hours_stalled,accelerator_hours_recovering,accelerator_hours_total,"
                + "pod_hours_starting,pod_hours_training,pod_hours_stalled,pod_hours_recovering,pod_hours_total",
            "'-1+1,1,8.000000,8.000000,0.000000,0.000000,16.000000,1.000000,1.000000,0.000000,0.000000,2.000000");
    assertThat(
            api.json("/api/v1/usage?from=2026-01-01&to=2026-02-01")
                .at("/total/acceleratorHours/total")
                .asDouble())
        .isEqualTo(48);
  }

  @Test
  void theFeedResumesFromItsCursor() {
    JsonNode all = api.json("/api/v1/outcomes");

    assertThat(all.findValuesAsString("uid")).containsExactly(FIRST.id().uid());
    assertThat(api.json("/api/v1/outcomes?cursor=" + Json.text(all, "next")).path("items"))
        .isEmpty();
    assertThat(api.problem("/api/v1/outcomes?cursor=00000000-1", 410))
        .contains("Ask without a cursor");
  }

  @ParameterizedTest
  @CsvSource({
    "history?cursor=abc, the value of next",
    "history?order=up, use asc or desc",
    "history?sort=%00, a key",
    "usage?groupBy=label:, label:KEY",
    "usage?from=yesterday, a date such as",
    "usage?from=2026-02-30, a date such as",
    "usage?from=2026-02-01&to=2026-01-01, must be before",
    "usage?format=xml, use json or csv",
    "outcomes?cursor=7, from this feed",
    "jobs/ml/tfjob/train?uid=%00, metadata.uid"
  })
  void aBadParameterIsRefusedWithTheRemedy(String path, String remedy) {
    assertThat(api.problem("/api/v1/" + path, 400)).contains(remedy);
  }

  @Test
  void specsAndLogsNeedATokenEvenOnLoopback() {
    assertThat(api.problem(JOB + "/manifest", 401)).contains("token");
    assertThat(api.problem(JOB + "/logs", 401)).contains("token");
  }

  @Test
  void withoutAHistoryItsRoutesNameTheKey() {
    try (TestHttpServer plain = new TestHttpServer()) {
      plain.put(SECOND);
      Stream.of(
              "/api/v1/history",
              "/api/v1/usage",
              "/api/v1/outcomes",
              JOB + "/history",
              JOB + "?uid=gone")
          .forEach(
              path ->
                  assertThat(new ApiTestClient(plain.page(), "").problem(path, 404))
                      .contains("history.url"));
    }
  }
}
