package io.coxswain.framework;

import io.coxswain.framework.kubeflow.JaxFramework;
import io.coxswain.framework.kubeflow.MpiJobFramework;
import io.coxswain.framework.kubeflow.PaddleFramework;
import io.coxswain.framework.kubeflow.PyTorchFramework;
import io.coxswain.framework.kubeflow.TensorFlowFramework;
import io.coxswain.framework.kubeflow.XGBoostFramework;
import io.coxswain.framework.trainingjob.TrainingJobFramework;
import io.coxswain.framework.trainjob.TrainJobFramework;
import io.coxswain.model.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every kind that Coxswain runs. */
public final class FrameworkRegistry {
  public static final List<Framework> ALL =
      List.of(
          new TensorFlowFramework(),
          new PyTorchFramework(),
          new PaddleFramework(),
          new XGBoostFramework(),
          new JaxFramework(),
          new TrainingJobFramework(),
          new MpiJobFramework(),
          new TrainJobFramework());

  /** The category that marks a CRD as ours in the API server's discovery document. */
  public static final String CRD_CATEGORY = "coxswain";

  private FrameworkRegistry() {}

  public static Framework of(ResourceKind kind) {
    return named(kind.name()).orElseThrow();
  }

  /** The kind of job whose CRD comes with that of this kind, which may be itself. */
  public static Optional<Framework> installedWith(ResourceKind kind) {
    return ALL.stream().filter(framework -> kindsOf(framework).contains(kind)).findFirst();
  }

  /** A kind of job, and the kinds that its jobs may refer to. */
  public static List<ResourceKind> kindsOf(Framework framework) {
    return Stream.concat(
            Stream.of(framework.kind()),
            framework.referencedKinds().stream().map(Framework.ReferencedKind::kind))
        .toList();
  }

  /** The folder that has a kind's CRD, in the repository and in the jar. */
  public static String crdFolderOf(ResourceKind kind) {
    return "k8s/crds"
        + installedWith(kind)
            .filter(Framework::isOptional)
            .map(each -> "/" + each.crdFolder())
            .orElse("");
  }

  public static String crdFileOf(ResourceKind kind) {
    return crdFolderOf(kind) + "/" + kind.resource() + ".yaml";
  }

  public static Optional<Framework> named(String kind) {
    return ALL.stream()
        .filter(framework -> framework.kind().name().equalsIgnoreCase(kind))
        .findFirst();
  }
}
