package io.coxswain.framework;

import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.settings.Settings;
import java.util.Map;

/**
 * The administrator's configuration that affects how every job is read.
 *
 * @param settings the defaults for the whole cluster
 * @param namespaces the defaults of each namespace that has its own
 * @param clusterDomain the suffix after {@code .svc} in addresses, or empty for none
 * @param gangScheduler the scheduler to create PodGroups for, or empty for none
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
