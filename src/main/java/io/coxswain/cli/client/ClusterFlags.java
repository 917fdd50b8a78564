package io.coxswain.cli.client;

import io.coxswain.kube.client.Kubeconfig;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a cluster and a namespace. */
public final class ClusterFlags {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Default: that of the kubeconfig's context.")
  String namespace = "";

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Overrides KUBECONFIG.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "Default: the kubeconfig's current context.")
  @Nullable String context;

  /** Empty unless one was given. Throws {@link BadParameterException} if it is no valid name. */
  public String namespace() {
    return JobFilter.parse(Map.of("namespace", namespace)).namespace();
  }

  Kubeconfig kubeconfig() {
    return new Kubeconfig(kubeconfig, context);
  }
}
