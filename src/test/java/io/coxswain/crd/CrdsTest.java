package io.coxswain.crd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrdsTest {
  /** A client-side apply keeps the whole object in an annotation. */
  private static final int ANNOTATIONS_LIMIT = 256 * 1024;

  @Test
  void theFilesAreWhatTheModelGenerates() throws IOException {
    Map<String, String> files = CrdGenerator.files();
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = CrdGenerator.DIRECTORY.resolve(file.getKey());
      if (System.getProperty("regenerate") != null) {
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue());
      }
      assertThat(Files.exists(path) && Files.readString(path).equals(file.getValue()))
          .withFailMessage("%s is stale. Run: %s", path, CrdGenerator.COMMAND)
          .isTrue();
    }
    try (Stream<Path> stored = Files.walk(CrdGenerator.DIRECTORY)) {
      assertThat(
              stored
                  .filter(Files::isRegularFile)
                  .map(file -> CrdGenerator.DIRECTORY.relativize(file).toString()))
          .hasSameElementsAs(files.keySet());
    }
  }

  @Test
  void eachIsSmallEnoughForAPlainApply() {
    assertThat(CrdGenerator.all().values())
        .allSatisfy(
            crd ->
                assertThat(Json.write(crd).getBytes(UTF_8).length).isLessThan(ANNOTATIONS_LIMIT));
  }
}
