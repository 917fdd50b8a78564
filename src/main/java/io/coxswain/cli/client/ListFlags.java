package io.coxswain.cli.client;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.status.JobState;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobView;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that narrow a list of jobs. */
public final class ListFlags {
  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Look in every namespace.")
  boolean allNamespaces;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      completionCandidates = Kinds.class,
      description = "Only this kind, such as TFJob.")
  String kind = "";

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Only jobs with these labels, such as sweep=lr, as for kubectl.")
  String selector = "";

  /** The values of {@code --kind}, for completion. */
  public static final class Kinds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return FrameworkRegistry.ALL.stream().map(each -> each.kind().singular()).iterator();
    }
  }

  /** The values of {@code --state}, for completion. */
  public static final class States implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(JobState.values()).map(JobView::displayName).iterator();
    }
  }

  public boolean allNamespaces() {
    return allNamespaces;
  }

  /**
   * Returns the kind and the selector as the HTTP API's parameters, in a map that may be added to.
   *
   * @throws IllegalArgumentException if the options are wrong
   */
  public Map<String, String> parameters(ClusterFlags cluster) {
    if (allNamespaces && !cluster.namespace().isEmpty()) {
      throw new IllegalArgumentException("give either --namespace or --all-namespaces");
    }
    Map<String, String> parameters =
        new TreeMap<>(Map.of("kind", JobName.singular(kind), "labelSelector", selector));
    JobFilter.parse(parameters);
    return parameters;
  }

  /** The namespace to look in, or empty for all. */
  public String scope(ClusterSession session) {
    return allNamespaces ? "" : session.namespace();
  }
}
