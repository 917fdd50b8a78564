package io.coxswain.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The exit code of a command, and its standard output and standard error together. */
record CommandResult(int exitCode, String output) {
  static CommandResult run(Path directory, List<String> command)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    // These could switch off a rule, or point git at another repository when run from a hook.
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(BIOME|SHELLCHECK)_.*|GIT_(DIR|INDEX_FILE|WORK_TREE)"));
    Process process = builder.redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new CommandResult(process.waitFor(), output);
  }

  boolean succeeded() {
    return exitCode == 0;
  }
}
