package io.coxswain.local.host;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A list of directories in which to look for programs, like {@code PATH}. */
public record SearchPath(List<Path> directories) {
  public static SearchPath system() {
    return parse(System.getenv("PATH"));
  }

  public static SearchPath parse(@Nullable String value) {
    return new SearchPath(
        Stream.ofNullable(value)
            .flatMap(text -> Stream.of(text.split(File.pathSeparator)))
            .filter(entry -> !entry.isEmpty())
            .map(entry -> new File(entry).getAbsoluteFile())
            .filter(File::isDirectory)
            .map(File::toPath)
            .toList());
  }

  /** This path, with one more directory that is searched first. */
  public SearchPath withFirst(Path directory) {
    return new SearchPath(Stream.concat(Stream.of(directory), directories.stream()).toList());
  }

  public Optional<Path> find(String program) {
    return directories.stream()
        .map(directory -> directory.resolve(program))
        .filter(SearchPath::isProgram)
        .findFirst();
  }

  public static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  @Override
  public String toString() {
    return directories.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }
}
