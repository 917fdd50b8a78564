package io.coxswain.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobCache;
import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobIndexTest {
  private final JobCache cache = new JobCache(event -> {});

  @Test
  void pagingListsEachJobOnceWhileOthersAreCreatedAndDeleted() {
    List<Job> jobs = SampleJobs.many(10_000, "");
    jobs.forEach(cache::put);
    JobIndex index = JobIndex.over(cache);

    List<String> seen = new ArrayList<>();
    String cursor = "";
    do {
      JsonNode page = page(index, Map.of("cursor", cursor, "limit", "333"));
      seen.addAll(SampleJobs.names(page));
      cursor = Json.text(page, "next");
      cache.remove(Json.text(page.path("items").get(page.path("items").size() - 1), "uid"));
      cache.put(SampleJobs.of("early", "TFJob", "new-" + seen.size(), JobState.PENDING, ""));
    } while (!cursor.isEmpty());

    assertThat(seen.stream().sorted().toList())
        .isEqualTo(jobs.stream().map(job -> job.id().name()).toList());
  }

  @Test
  void aPageHasADefaultAndAMaximumSize() {
    JobIndex index = JobIndex.over(cache);
    SampleJobs.many(1001, "").forEach(cache::put);

    assertThat(SampleJobs.names(page(index, Map.of()))).hasSize(500);
    assertThat(SampleJobs.names(page(index, Map.of("limit", "99999999999")))).hasSize(1000);
  }

  @Test
  void aCursorDoesNotRevealThatHiddenJobsFollow() {
    JobIndex index = JobIndex.over(cache);
    SampleJobs.many(2, "").forEach(cache::put);

    JsonNode page =
        index
            .select(JobQuery.parse(Map.of("limit", "1")), job -> job.id().name().endsWith("00000"))
            .toJson();

    assertThat(SampleJobs.names(page)).containsExactly("job-00000");
    assertThat(page.path("next").isNull()).isTrue();
  }

  @Test
  void aScopeDisappearsWithItsLastJob() {
    JobIndex index = JobIndex.over(cache);
    JobFilter all = JobFilter.parse(Map.of());
    Job one = SampleJobs.of("one", JobState.PENDING, "");
    Job two = SampleJobs.of("two", JobState.PENDING, "");
    List.of(one, two, SampleJobs.of("two", JobState.RUNNING, "")).forEach(cache::put);

    cache.remove(two.id().uid());
    assertThat(index.scopes(all)).containsExactly(JobScope.of(one));
    cache.remove(one.id().uid());
    assertThat(index.scopes(all)).isEmpty();
  }

  private static JsonNode page(JobIndex index, Map<String, String> parameters) {
    return index.select(JobQuery.parse(parameters), job -> true).toJson();
  }
}
