package io.coxswain.framework;

import io.coxswain.job.Retention;
import io.coxswain.job.Settings;
import java.util.Map;

/**
 * What the administrator decides about every job.
 *
 * @param namespaces the settings of namespaces that differ from the cluster's
 * @param clusterDomain follows {@code .svc} in addresses, unless empty
 * @param gangScheduler the scheduler to make PodGroups for, unless empty
 */
public record Defaults(
    Settings settings,
    Map<String, Settings> namespaces,
    Retention retention,
    String clusterDomain,
    String gangScheduler,
    PyTorch.InitContainer pytorchInit,
    TrainingJob.Images paddleImages) {

  public Settings settingsOf(String namespace) {
    return namespaces.getOrDefault(namespace, settings);
  }
}
