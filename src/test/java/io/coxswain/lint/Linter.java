package io.coxswain.lint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.CondaInstaller;
import io.coxswain.local.host.FileTrees;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files of one language in a git work tree, and runs a pinned linter on them. */
enum Linter {
  BIOME("biome", "2.4.10", "[cm]?[jt]s|[jt]sx", "node|nodejs|deno|bun") {
    /** Biome picks the language by extension alone, so it checks copies that all have one. */
    @Override
    CommandResult check(Path root, List<String> files) throws IOException, InterruptedException {
      Path copies = Files.createTempDirectory("coxswain-lint-");
      try {
        Files.copy(Path.of(".biome.json"), copies.resolve(".biome.json"));
        List<String> names = new ArrayList<>();
        for (String file : files) {
          String name = hasKnownExtension(file) ? file : file + ".script.js";
          Files.createDirectories(copies.resolve(name).getParent());
          Files.copy(root.resolve(file), copies.resolve(name));
          names.add(name);
        }
        return run(copies, List.of("check", "--error-on-warnings", "--colors=off"), names);
      } finally {
        FileTrees.delete(copies);
      }
    }
  },

  SHELLCHECK("shellcheck", "0.11.0", "sh|bash|dash|ksh", "sh|ash|bash|dash|ksh") {
    @Override
    CommandResult check(Path root, List<String> files) throws IOException, InterruptedException {
      return run(root, List.of("--norc", "--external-sources"), files);
    }
  };

  private final String program;
  private final String version;
  private final Pattern extension;
  private final Pattern shebang;

  Linter(String program, String version, String extensions, String interpreters) {
    this.program = program;
    this.version = version;
    this.extension = Pattern.compile("\\.(" + extensions + ")$");
    this.shebang = Pattern.compile("^#!.*\\b(" + interpreters + ")(\\s|$)");
  }

  /** Runs the linter on the given files, whose paths are relative to {@code root}. */
  abstract CommandResult check(Path root, List<String> files)
      throws IOException, InterruptedException;

  /** Runs the linter on every file of its language. */
  CommandResult checkAll(Path root) throws IOException, InterruptedException {
    List<String> files = filesIn(root);
    return files.isEmpty() ? new CommandResult(0, "") : check(root, files);
  }

  /** Finds files by extension or by shebang line, including those not yet added to git. */
  List<String> filesIn(Path root) throws IOException, InterruptedException {
    CommandResult listing =
        CommandResult.run(
            root, List.of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"));
    assertThat(listing.succeeded()).as(listing.output()).isTrue();
    List<String> files = new ArrayList<>();
    for (String file : listing.output().split("\0", -1)) {
      Path path = root.resolve(file);
      // git still lists a file that was deleted and not yet committed.
      if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
          && (hasKnownExtension(file) || hasKnownShebang(path))) {
        files.add(file);
      }
    }
    return files;
  }

  boolean hasKnownExtension(String file) {
    return extension.matcher(file).find();
  }

  /** Reads the file as Latin-1, which cannot fail on a binary file. */
  private boolean hasKnownShebang(Path file) throws IOException {
    try (BufferedReader reader = Files.newBufferedReader(file, ISO_8859_1)) {
      return shebang.matcher(Objects.toString(reader.readLine(), "")).find();
    }
  }

  /** Installs the linter from conda-forge if it is not in the cache, and runs it. */
  CommandResult run(Path directory, List<String> options, List<String> files)
      throws IOException, InterruptedException {
    CondaInstaller.Environment environment =
        new CondaInstaller.Environment(
            program + "-" + version, List.of(program + "=" + version), "leave out this test");
    Path executable = new CondaInstaller(System.out::println).install(environment).resolve(program);
    return CommandResult.run(
        directory,
        Stream.of(List.of(executable.toString()), options, List.of("--"), files)
            .flatMap(List::stream)
            .toList());
  }
}
