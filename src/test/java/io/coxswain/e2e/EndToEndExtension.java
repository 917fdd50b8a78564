package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Starts one cluster and one operator for the whole run, and gives each case a {@link Namespace}. A
 * case takes that, the {@link RealCluster} or the {@link OperatorProcess} as parameters.
 */
final class EndToEndExtension
    implements ExecutionCondition, BeforeEachCallback, AfterEachCallback, ParameterResolver {
  /** The image that the operator names for TrainingJobs. The case that needs it makes it. */
  static final String PADDLE_IMAGE = "paddle";

  private static final Path REPORTS = Path.of("target", "e2e");
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(EndToEndExtension.class);
  private static final List<String> FLAGS =
      List.of(
          "--pytorch-init-container-image=" + RealCluster.BASE_IMAGE,
          "--trainingjob-image=" + RealCluster.imageNamed(PADDLE_IMAGE),
          "--trainingjob-etcd-image=" + RealCluster.imageNamed(PADDLE_IMAGE),
          "--trainingjob-image-pull-policy=Never");

  private record Shared(RealCluster cluster, OperatorProcess operator) implements AutoCloseable {
    static Shared start() {
      try {
        RealCluster cluster = new RealCluster(Files.createDirectories(REPORTS));
        Shared shared =
            new Shared(
                cluster, new OperatorProcess(cluster, REPORTS.resolve("operator.log"), FLAGS));
        // The nodes are not children of this JVM, and would outlive a Ctrl-C.
        Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        cluster.up();
        cluster.kubectl("apply", "--server-side", "-k", "k8s/crds");
        cluster.kubectl("wait", "--for=condition=Established", "--timeout=5m", "crd", "--all");
        return shared;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public synchronized void close() {
      try {
        operator.kill();
        cluster.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The profile e2e asks for these tests alone, so there a host that cannot run them fails. */
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    if (context.getTestMethod().isPresent() || Boolean.getBoolean("e2e.required")) {
      return ConditionEvaluationResult.enabled(null);
    }
    String obstacle = RealCluster.obstacle().orElse(null);
    if (obstacle == null) {
      return ConditionEvaluationResult.enabled(null);
    }
    String reason =
        "%s was NOT RUN, because this host cannot start kubelets. %s"
            .formatted(context.getDisplayName(), obstacle);
    // Maven prints only the number of tests that were skipped.
    System.err.println(reason);
    return ConditionEvaluationResult.disabled(reason);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    Shared shared = shared(context);
    shared.operator().ensureRunning();
    context.getStore(STORE).put(Namespace.class, Namespace.create(shared.cluster()));
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    Namespace namespace = namespace(context);
    if (namespace == null) {
      return;
    }
    try {
      String report =
          "%s-%s.txt".formatted(context.getRequiredTestMethod().getName(), namespace.name());
      Files.writeString(REPORTS.resolve(report), namespace.describe());
    } finally {
      namespace.delete();
    }
    if (context.getExecutionException().isEmpty()) {
      assertThat(shared(context).operator().isAlive()).as("the operator still runs").isTrue();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return List.of(Namespace.class, RealCluster.class, OperatorProcess.class)
        .contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    if (type == Namespace.class) {
      return namespace(context);
    }
    return type == RealCluster.class ? shared(context).cluster() : shared(context).operator();
  }

  private static Namespace namespace(ExtensionContext context) {
    return context.getStore(STORE).get(Namespace.class, Namespace.class);
  }

  private static Shared shared(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(STORE)
        .getOrComputeIfAbsent(Shared.class, unused -> Shared.start(), Shared.class);
  }
}
