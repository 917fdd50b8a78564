package io.coxswain.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerFlagsTest {
  private final ServerFlags flags = new ServerFlags();

  @ParameterizedTest
  @CsvSource({
    "http://127.0.0.1:8080/?token=abc, http://127.0.0.1:8080, abc",
    "http://localhost:8080/?state=failed&token=abc#/jobs, http://localhost:8080, abc",
    "https://example.com/coxswain/, https://example.com/coxswain,"
  })
  void anAddressIsTakenApart(String given, String address, String token) {
    flags.server = given;

    assertThat(flags.address()).contains(URI.create(address));
    assertThat(flags.token()).isEqualTo(Optional.ofNullable(token));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://example.com/?token=secret",
        "http://127.0.0.1.example.com/",
        "ftp://localhost/",
        "https://u:secret@example.com/",
        "http://localhost/?token=secret%0Ax",
        "secret and more"
      })
  void anUnsafeOrMalformedOneIsRefusedWithoutBeingQuoted(String given) {
    flags.server = given;

    assertThatIllegalArgumentException()
        .isThrownBy(flags::check)
        .withMessageNotContaining("secret");
  }
}
