package io.coxswain.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cli.config.Configuration;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryUrlTest {

  @ParameterizedTest
  @CsvSource({
    "postgresql://ada:a+b%2Fc@db:5433/jobs, a+b/c, postgresql://db:5433/jobs",
    "postgres://ada:p@ss:word#1@db/jobs?sslmode=require, p@ss:word#1, postgresql://db/jobs",
    "'jdbc:postgresql://[::1],other:1/jobs?user=ada&password=a@b', a@b,"
        + " 'postgresql://[::1],other:1/jobs'"
  })
  void thePasswordIsReadAndNeverShown(String text, String password, String shown) {
    HistoryUrl.Postgres url = (HistoryUrl.Postgres) HistoryUrl.parse(text).orElseThrow();

    assertThat(url.properties()).containsEntry("user", "ada").containsEntry("password", password);
    assertThat(url).hasToString(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql://ada:hunter2/x@db/jobs",
    "postgresql://ada:hunter2%@db/jobs",
    "postgresql:/ada:hunter2@db/jobs",
    "mysql://ada:hunter2@db/jobs",
    "ada:hunter2@db/jobs",
    "host=db password=hunter2"
  })
  void aMistypedAddressIsRefusedWithoutBeingQuoted(String text) {
    assertThatThrownBy(() -> Configuration.of(null, Map.of("COXSWAIN_HISTORY_URL", text), Map.of()))
        .hasMessageContainingAll("COXSWAIN_HISTORY_URL", "postgresql://USER:PASSWORD@HOST")
        .satisfies(
            error -> assertThat(error.getMessage() + error.getCause()).doesNotContain("hunter2"));
  }

  @Test
  void anythingElseIsAFileOrNoHistory() {
    assertThat(HistoryUrl.parse("/data/history.db"))
        .contains(new HistoryUrl.Embedded(Path.of("/data/history.db")));
    assertThat(HistoryUrl.parse("OFF")).isEmpty();
    assertThat(HistoryUrl.parse("")).isEmpty();
  }
}
