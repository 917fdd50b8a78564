package io.coxswain.cli.completion;

import io.coxswain.cli.client.ClusterFlags;
import io.coxswain.cli.client.ClusterSession;
import io.coxswain.cli.client.JobName;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/**
 * Lists what the last word of a command line could become. The output is that which kubectl expects
 * of a plugin: a candidate on each line, and then a directive. The shells' scripts read it too.
 */
public final class Completer {
  /** The first argument with which a shell or kubectl asks for completions. */
  public static final String ARGUMENT = "__complete";

  private static final String OFFER_FILES = ":0";
  private static final String OFFER_NO_FILES = ":4";
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private Completer() {}

  /** The last of the words is the one to complete, and may be empty. */
  public static List<String> complete(CommandLine root, List<String> words)
      throws InterruptedException {
    String word = words.isEmpty() ? "" : words.get(words.size() - 1);
    if (words.size() <= 1) {
      return matching(
          word, word.startsWith("-") ? optionsOf(root) : root.getSubcommands().keySet().stream());
    }
    CommandLine command = root.getSubcommands().get(words.get(0));
    if (command == null) {
      return List.of(OFFER_NO_FILES);
    }
    CommandSpec spec = command.getCommandSpec();
    OptionSpec awaitsValue = spec.optionsMap().get(words.get(words.size() - 2));
    if (awaitsValue != null && awaitsValue.arity().min() > 0) {
      return valuesOf(awaitsValue, word);
    }
    if (word.startsWith("-")) {
      String[] parts = word.split("=", 2);
      OptionSpec option = parts.length == 2 ? spec.optionsMap().get(parts[0]) : null;
      return option == null ? matching(word, optionsOf(command)) : valuesOf(option, parts[1]);
    }
    spec.parser().collectErrors(true);
    root.getCommandSpec().parser().collectErrors(true);
    ParseResult parsed =
        root.parseArgs(words.subList(0, words.size() - 1).toArray(String[]::new)).subcommand();
    PositionalParamSpec next =
        spec.positionalParameters().stream()
            .filter(each -> each.isMultiValue() || parsed.matchedPositionals().isEmpty())
            .findFirst()
            .orElse(null);
    if (next == null) {
      return List.of(OFFER_NO_FILES);
    }
    return next.paramLabel().equals(JobName.LABEL)
        ? matching(word, jobs(spec, word.contains("/")))
        : valuesOf(next, word);
  }

  private static Stream<String> optionsOf(CommandLine command) {
    return command.getCommandSpec().options().stream()
        .filter(option -> !option.hidden())
        .map(OptionSpec::longestName);
  }

  private static List<String> valuesOf(ArgSpec argument, String word) {
    Iterable<String> values = argument.completionCandidates();
    if (values != null) {
      return matching(word, StreamSupport.stream(values.spliterator(), false));
    }
    return List.of(argument.paramLabel().equals("FILE") ? OFFER_FILES : OFFER_NO_FILES);
  }

  private static List<String> matching(String word, Stream<String> candidates) {
    return Stream.concat(
            candidates
                .filter(each -> each.regionMatches(true, 0, word, 0, word.length()))
                .distinct()
                .sorted(),
            Stream.of(OFFER_NO_FILES))
        .toList();
  }

  /** A prompt is no place for an error, so a cluster that cannot be read has no jobs. */
  private static Stream<String> jobs(CommandSpec spec, boolean withKind)
      throws InterruptedException {
    try (ClusterSession session = new ClusterSession(clusterFlagsOf(spec).orElseThrow())) {
      List<String> names = new ArrayList<>();
      for (Framework framework : FrameworkRegistry.ALL) {
        String path = ApiPaths.collection(framework.kind(), session.namespace()) + "?limit=1000";
        ApiResponse response =
            session.send(ApiRequest.get(path).metadataListOnly().withTimeout(TIMEOUT));
        if (response.code() == ApiResponse.NO_ANSWER) {
          break;
        }
        response
            .json()
            .path("items")
            .forEach(
                job ->
                    names.add(
                        (withKind ? framework.kind().singular() + "/" : "")
                            + ApiPaths.nameOf(job)));
      }
      return names.stream();
    } catch (StartupException | IllegalArgumentException e) {
      return Stream.empty();
    }
  }

  private static Optional<ClusterFlags> clusterFlagsOf(CommandSpec spec) {
    return spec.userObject() instanceof ClusterFlags flags
        ? Optional.of(flags)
        : spec.mixins().values().stream()
            .flatMap(mixin -> clusterFlagsOf(mixin).stream())
            .findFirst();
  }
}
