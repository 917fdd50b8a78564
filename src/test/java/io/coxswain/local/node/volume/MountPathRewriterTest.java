package io.coxswain.local.node.volume;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountPathRewriterTest {
  private final MountPathRewriter mounts =
      new MountPathRewriter(
          Map.of("/data/", Path.of("/local/a"), "/data/cache", Path.of("/local/b")));

  @ParameterizedTest
  @CsvSource({
    "/data, /local/a",
    "--in=/data/train.csv, --in=/local/a/train.csv",
    "cp /data/x /data/cache/x, cp /local/a/x /local/b/x",
    "open(\"/data/x\"), open(\"/local/a/x\")",
    "/database, /database",
    "/data.bak, /data.bak",
    "/home/data, /home/data",
    "$(HOME)/data, $(HOME)/data",
    "s3://data/x, s3://data/x"
  })
  void onlyWholeMountPathsAreReplaced(String text, String local) {
    assertThat(mounts.localize(text)).isEqualTo(local);
  }
}
