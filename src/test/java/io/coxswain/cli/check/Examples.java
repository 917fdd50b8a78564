package io.coxswain.cli.check;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.framework.JobDefaults;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Provides the bundled examples and a sample job for the tests of {@code check}. */
public final class Examples {
  public static final JobDefaults DEFAULTS =
      new JobDefaults(
          Settings.BUILT_IN,
          Map.of(),
          RetentionPolicy.KEEP_ALL,
          "",
          "",
          new PyTorchFramework.InitContainer("alpine", 1, ""),
          TrainingJobFramework.Images.BUILT_IN);

  /** A job that uses many kinds of field. Tests refer to its line numbers. */
  static final String RICH =
      """
      apiVersion: kubeflow.org/v1
      kind: TFJob
      metadata:
        name: rich
        labels: {team: vision}
        annotations:
          coxswain.io/stall-timeout: 10m
        finalizers: [example.com/hold]
        creationTimestamp: 2024-01-31T12:00:00Z
        ownerReferences: [{apiVersion: v1, kind: Pod, name: maker, uid: u1, controller: true}]
      spec:
        runPolicy:
          backoffLimit: 3
          activeDeadlineSeconds: 600
          suspend: false
          managedBy: kubeflow.org/training-operator
        tfReplicaSpecs:
          worker:
            replicas: 2
            restartPolicy: ExitCode
            template:
              metadata: {labels: {stage: one}}
              spec:
                volumes: [{name: data, emptyDir: {}}]
                containers:
                  - name: tensorflow
                    image: trainer:1
                    imagePullPolicy: Always
                    env: [{name: RATE, value: "0.1"}]
                    ports: [{name: board, containerPort: 6006, protocol: TCP}]
                    volumeMounts: [{name: data, mountPath: /data}]
                    resources:
                      requests: {cpu: 500m, nvidia.com/gpu: 1}
                      limits: {cpu: 2, memory: 1Gi, nvidia.com/gpu: 1}
      """;

  private Examples() {}

  static List<String> texts() {
    try (Stream<Path> files = Files.list(Path.of("k8s/examples"))) {
      return files.sorted().map(file -> TextFile.read(file).text()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Manifest> read(String text) {
    return ManifestReader.read(new TextFile("job.yaml", text));
  }
}
