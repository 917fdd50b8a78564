package io.coxswain.cli.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how the template of PyTorch init containers is read. */
class InitContainerFileTest {
  private static final String WAIT = "- name: wait\r\n  args: [ {{ .MasterAddr }} ]\r\n";

  @TempDir Path directory;

  @Test
  void aFileFromWindowsKeepsItsPlaceholders() throws IOException {
    Path file = Files.writeString(directory.resolve("init.yaml"), WAIT, UTF_16);

    assertThat(InitContainerFile.read(file.toString()))
        .isEqualTo("[{\"name\":\"wait\",\"args\":[\"{{.MasterAddr}}\"]}]");
  }

  @Test
  void aFileOverTheSizeLimitIsRefused() throws IOException {
    Path file = Files.writeString(directory.resolve("init.yaml"), WAIT + "\n".repeat(8 << 20));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> InitContainerFile.read(file.toString()))
        .withMessageContaining("larger than 8 MiB");
  }

  @Test
  void aMissingFileIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> InitContainerFile.read(directory.resolve("init.yaml").toString()))
        .withMessageEndingWith("init.yaml: there is no such file");
  }
}
