package io.coxswain.local.node.volume;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces mount paths in text with local directories, because a real mount would need root. */
public final class MountPathRewriter {
  private static final String PATH_STARTS = "(?<![^\\s=:,;'\"`(\\[<>|&])";
  private static final String NAME_ENDS = "(?![\\p{L}\\p{N}_.-])";

  private final Map<String, String> localPaths = new HashMap<>();
  private final Pattern pattern;

  public MountPathRewriter(Map<String, Path> mounts) {
    mounts.forEach(
        (mount, local) ->
            localPaths.put(Path.of("/", mount).normalize().toString(), local.toString()));
    // The longest first, so that a volume mounted inside another wins.
    String any =
        localPaths.keySet().stream()
            .sorted(comparing(String::length).reversed())
            .map(Pattern::quote)
            .collect(joining("|", "(?:", ")"));
    pattern = Pattern.compile(PATH_STARTS + any + NAME_ENDS);
  }

  public String localize(String text) {
    return pattern
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(localPaths.getOrDefault(match.group(), match.group())));
  }
}
