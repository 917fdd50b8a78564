package io.coxswain.framework;

import io.coxswain.framework.kubeflow.JaxFramework;
import io.coxswain.framework.kubeflow.PaddleFramework;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.kubeflow.TensorFlowFramework;
import io.coxswain.framework.kubeflow.XGBoostFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import java.util.List;
import java.util.Optional;

/** Every kind that Coxswain runs. */
public final class FrameworkRegistry {
  public static final List<Framework> ALL =
      List.of(
          new TensorFlowFramework(),
          new PyTorchFramework(),
          new PaddleFramework(),
          new XGBoostFramework(),
          new JaxFramework(),
          new TrainingJobFramework());

  private FrameworkRegistry() {}

  public static Optional<Framework> named(String kind) {
    return ALL.stream()
        .filter(framework -> framework.kind().name().equalsIgnoreCase(kind))
        .findFirst();
  }
}
