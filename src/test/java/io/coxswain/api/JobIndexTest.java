package io.coxswain.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.job.Job;
import io.coxswain.job.Json;
import io.coxswain.job.State;
import io.coxswain.kube.Cache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobIndexTest {
  private final Cache cache = new Cache();

  @Test
  void pagesHoldEachLastingJobOnceWhileOthersComeAndGo() {
    List<Job> jobs = Jobs.many(10_000, "");
    jobs.forEach(cache::put);
    JobIndex index = JobIndex.over(cache);

    List<String> seen = new ArrayList<>();
    String cursor = "";
    do {
      JsonNode page = page(index, Map.of("cursor", cursor, "limit", "333"));
      seen.addAll(Jobs.names(page));
      cursor = Json.text(page, "next");
      cache.remove(Json.text(page.path("items").get(page.path("items").size() - 1), "uid"));
      cache.put(Jobs.of("early", "TFJob", "new-" + seen.size(), State.PENDING, ""));
    } while (!cursor.isEmpty());

    assertThat(seen.stream().sorted().toList())
        .isEqualTo(jobs.stream().map(job -> job.id().name()).toList());
  }

  @Test
  void aPageHasADefaultSizeAndALargest() {
    JobIndex index = JobIndex.over(cache);
    Jobs.many(1001, "").forEach(cache::put);

    assertThat(Jobs.names(page(index, Map.of()))).hasSize(500);
    assertThat(Jobs.names(page(index, Map.of("limit", "99999999999")))).hasSize(1000);
  }

  @Test
  void aCursorDoesNotBetrayThatHiddenJobsFollow() {
    JobIndex index = JobIndex.over(cache);
    Jobs.many(2, "").forEach(cache::put);

    JsonNode page =
        index
            .select(JobQuery.parse(Map.of("limit", "1")), job -> job.id().name().endsWith("00000"))
            .toJson();

    assertThat(Jobs.names(page)).containsExactly("job-00000");
    assertThat(page.path("next").isNull()).isTrue();
  }

  @Test
  void aScopeGoesWithItsLastJob() {
    JobIndex index = JobIndex.over(cache);
    JobFilter all = JobFilter.parse(Map.of());
    Job one = Jobs.of("one", State.PENDING, "");
    Job two = Jobs.of("two", State.PENDING, "");
    List.of(one, two, Jobs.of("two", State.RUNNING, "")).forEach(cache::put);

    cache.remove(two.id().uid());
    assertThat(index.scopes(all)).containsExactly(Scope.of(one));
    cache.remove(one.id().uid());
    assertThat(index.scopes(all)).isEmpty();
  }

  private static JsonNode page(JobIndex index, Map<String, String> parameters) {
    return index.select(JobQuery.parse(parameters), job -> true).toJson();
  }
}
