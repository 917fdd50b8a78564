package io.coxswain.http.auth;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.view.JobFilter;
import io.coxswain.view.JobScope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListPermissionsTest {
  private final ListPermissions permissions = new ListPermissions();

  @ParameterizedTest
  @CsvSource({"true, true, false", "true, false, true", "false, true, true", "false, false, false"})
  void onlyADifferentResultIsAChange(boolean before, boolean after, boolean changed) {
    assertThat(permissions.update(List.of(scope(0)), scope -> before)).isFalse();
    assertThat(permissions.update(List.of(scope(0)), scope -> after)).isEqualTo(changed);
  }

  @Test
  void allowedScopesAreCheckedEachTimeAndDeniedOnesInTurns() {
    int most = ListPermissions.MAX_DENIED_PER_CHECK;
    List<JobScope> all =
        IntStream.rangeClosed(0, 3 * most).mapToObj(ListPermissionsTest::scope).toList();
    JobScope own = scope(most + 7);
    permissions.update(all, own::equals);

    Set<JobScope> checked = new HashSet<>();
    for (int turn = 0; turn < 3; turn++) {
      List<JobScope> due = permissions.dueForCheck();
      assertThat(due).contains(own).hasSize(most + 1);
      assertThat(permissions.update(due, own::equals)).isFalse();
      checked.addAll(due);
    }

    assertThat(checked).hasSameElementsAs(all);
  }

  private static JobScope scope(int number) {
    return new JobScope(JobFilter.kindNamed("TFJob"), "team-" + number);
  }
}
