package io.coxswain.framework;

import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.Settings;
import java.util.Map;

/**
 * What the administrator decides about every job.
 *
 * @param namespaces the settings of namespaces that differ from the cluster's
 * @param clusterDomain follows {@code .svc} in addresses, unless empty
 * @param gangScheduler the scheduler to make PodGroups for, unless empty
 */
public record JobDefaults(
    Settings settings,
    Map<String, Settings> namespaces,
    RetentionPolicy retention,
    String clusterDomain,
    String gangScheduler,
    PyTorchFramework.InitContainer pytorchInit,
    TrainingJobFramework.Images paddleImages) {

  public Settings settingsOf(String namespace) {
    return namespaces.getOrDefault(namespace, settings);
  }
}
