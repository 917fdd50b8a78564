package io.coxswain.model.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.text.LogSanitizer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureLogTest {
  @Test
  void aGangKeepsItsFirstAndItsLatestAttempt() {
    FailureLog log =
        addOneByOne(
            true,
            at("a", 0, 0),
            at("b", 0, 900),
            at("c", 1, 1000),
            at("d", 2, 2000),
            at("e", 2, 2001));

    assertThat(log.first()).map(Excerpt::pod).containsExactly("a", "b");
    assertThat(log.latest()).map(Excerpt::pod).containsExactly("d", "e");
  }

  @Test
  void outsideAGangOnlyReplicasThatFailTogetherAreOneFailure() {
    FailureLog log =
        addOneByOne(false, at("a", 0, 0), at("b", 0, 60), at("c", 0, 61), at("d", 0, 900));

    assertThat(log.first()).map(Excerpt::pod).containsExactly("a", "b");
    assertThat(log.latest()).map(Excerpt::pod).containsExactly("d");
  }

  @Test
  void aQuickSecondCrashOfOneContainerIsAnotherFailure() {
    Excerpt again = new Excerpt("a", "", "main", 0, 0, 1, Instant.EPOCH, 1, false, "", null);

    assertThat(addOneByOne(false, at("a", 0, 0), again).latest()).containsExactly(again);
  }

  @Test
  void theBlamedPodComesFirstAndStaysBlamedWhenItsLogIsReadAgain() {
    Excerpt blamed =
        new Excerpt("z", "", "main", 0, 0, 0, Instant.ofEpochSecond(9), 1, true, "", null);

    FailureLog log =
        addOneByOne(true, at("a", 0, 1), at("b", 0, 2), at("c", 0, 3), blamed, at("z", 0, 9));

    assertThat(log.first()).map(Excerpt::pod).containsExactly("z", "a", "b");
  }

  @Test
  void logsThatAnotherOperatorReadsAgainChangeNothing() {
    List<Excerpt> all = List.of(at("a", 0, 0), at("b", 0, 500), at("c", 0, 1000));
    FailureLog log = FailureLog.EMPTY.with(all, false);

    assertThat(log.with(all.subList(0, 2), false)).isEqualTo(log);
  }

  @Test
  void textKeepsItsLinesAndLosesWhatATerminalWouldActOn() {
    String log = "10%\r50%\r100%\r\n\33[31mError\33[0m\33]0;title\7\n\tat line 3\0\n";

    assertThat(LogSanitizer.tail(log, 100)).isEqualTo("100%\nError\n\tat line 3");
  }

  @Test
  void textIsCutAtItsStartAndBetweenCharacters() {
    assertThat(LogSanitizer.tail("ééé!", 4)).isEqualTo("é!");
  }

  private static FailureLog addOneByOne(boolean gang, Excerpt... excerpts) {
    FailureLog log = FailureLog.EMPTY;
    for (Excerpt excerpt : excerpts) {
      log = log.with(List.of(excerpt), gang);
    }
    return log;
  }

  private static Excerpt at(String pod, int attempt, int second) {
    return new Excerpt(
        pod, "", "main", attempt, 0, 0, Instant.ofEpochSecond(second), 1, false, "", null);
  }
}
