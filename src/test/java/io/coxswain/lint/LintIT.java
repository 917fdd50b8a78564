package io.coxswain.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Lints the project's JavaScript and shell scripts, and shows that each check can fail. */
class LintIT {
  private static final Path PROJECT = Path.of(".");
  private static final String UNQUOTED_VARIABLE = "#!/bin/sh\nls $1\n";

  @TempDir Path repository;

  @BeforeEach
  void createRepository() throws Exception {
    assertThat(CommandResult.run(repository, List.of("git", "init")).succeeded()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void everyFilePasses(Linter linter) throws Exception {
    assertThat(linter.filesIn(PROJECT)).isNotEmpty();

    CommandResult result = linter.checkAll(PROJECT);

    assertThat(result.succeeded()).withFailMessage(result::output).isTrue();
  }

  static Stream<Arguments> badFiles() {
    return Stream.of(
        arguments(Linter.BIOME, "page/new.js", "export const a  =  1;\n", "Formatter would have"),
        arguments(Linter.BIOME, "page/new.mjs", "debugger;\n", "noDebugger"),
        arguments(Linter.BIOME, "page/warning.js", "const unused = 1;\n", "noUnusedVariables"),
        arguments(Linter.BIOME, "bin/tool", "#!/usr/bin/env node\ndebugger;\n", "noDebugger"),
        arguments(Linter.SHELLCHECK, "new.sh", "ls\n", "SC2148"),
        arguments(Linter.SHELLCHECK, ".ci/tool", UNQUOTED_VARIABLE, "SC2086"),
        arguments(Linter.SHELLCHECK, "bin/a tool", "#!/usr/bin/env bash\nls $1\n", "SC2086"));
  }

  @ParameterizedTest
  @MethodSource("badFiles")
  void aNewFileWithAProblemFails(Linter linter, String file, String content, String finding)
      throws Exception {
    write(file, content);

    CommandResult result = linter.checkAll(repository);

    assertThat(result.succeeded()).isFalse();
    assertThat(result.output()).contains(file, finding);
  }

  @ParameterizedTest
  @EnumSource
  void cleanFilesPassAndIgnoredFilesAreNotChecked(Linter linter) throws Exception {
    write("clean.js", "export const a = 1;\n");
    write("clean", "#!/bin/sh\nls \"$1\"\n");
    write(".gitignore", "target/\n");
    write("target/generated.js", "debugger;\n");
    write("target/generated.sh", UNQUOTED_VARIABLE);

    assertThat(linter.filesIn(repository)).hasSize(1);
    assertThat(linter.checkAll(repository).succeeded()).isTrue();
  }

  private void write(String file, String content) throws IOException {
    Files.createDirectories(repository.resolve(file).getParent());
    Files.writeString(repository.resolve(file), content);
  }
}
