package io.coxswain.local.host;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Finds a Python that has a given library: the one on the user's PATH if it does, and otherwise one
 * from conda-forge.
 *
 * @param probe a Python program that succeeds if the library is usable
 */
public record PythonLocator(String library, String probe, CondaInstaller.Environment fallback) {
  /** What {@code tfjob-train.yaml} needs. */
  public static final CondaInstaller.Environment TENSORFLOW =
      new CondaInstaller.Environment(
          "tensorflow-2.19.1",
          List.of("tensorflow-cpu=2.19.1"),
          "install TensorFlow 2.16 or later for the python3 on PATH");

  /** What the PyTorch examples need. */
  public static final CondaInstaller.Environment PYTORCH =
      new CondaInstaller.Environment(
          "pytorch-2.13.0-tqdm",
          List.of("pytorch-cpu=2.13.0", "tqdm=4.70"),
          "install PyTorch 2 and tqdm, and put torchrun on PATH");

  public static final PythonLocator WITH_TENSORFLOW =
      new PythonLocator(
          "TensorFlow",
          """
          import tensorflow as tf
          assert [int(n) for n in tf.__version__.split(".")[:2]] >= [2, 16]
          """,
          TENSORFLOW);

  private static final long PROBE_SECONDS = 120;

  /** A search path on which {@code python3} has the library. */
  public SearchPath locate(Consumer<String> progress) throws InterruptedException {
    SearchPath path = SearchPath.system();
    Path own = path.find("python3").orElse(null);
    if (own != null && hasLibrary(own)) {
      progress.accept("Using the %s of %s".formatted(library, own));
      return path;
    }
    Path bin = new CondaInstaller(progress).install(fallback);
    progress.accept("Using the %s in %s".formatted(library, bin.getParent()));
    return path.withFirst(bin);
  }

  private boolean hasLibrary(Path python) throws InterruptedException {
    ProcessBuilder check = new ProcessBuilder(python.toString(), "-c", probe);
    try (ProcessTree tree = ProcessTree.start(check.redirectOutput(Redirect.DISCARD))) {
      return tree.exitCode().get(PROBE_SECONDS, TimeUnit.SECONDS) == 0;
    } catch (IOException | ExecutionException | TimeoutException e) {
      return false;
    }
  }
}
