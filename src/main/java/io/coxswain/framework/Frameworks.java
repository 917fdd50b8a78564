package io.coxswain.framework;

import java.util.List;
import java.util.Optional;

/** Every kind that Coxswain runs. */
public final class Frameworks {
  public static final List<Framework> ALL =
      List.of(
          new TensorFlow(),
          new PyTorch(),
          new Paddle(),
          new XGBoost(),
          new Jax(),
          new TrainingJob());

  private Frameworks() {}

  public static Optional<Framework> named(String kind) {
    return ALL.stream()
        .filter(framework -> framework.kind().name().equalsIgnoreCase(kind))
        .findFirst();
  }
}
