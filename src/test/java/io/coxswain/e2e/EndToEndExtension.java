package io.coxswain.e2e;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.e2e.CaseQueue.Case;
import io.coxswain.e2e.EndToEnd.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Starts one cluster and one operator for the whole run, holds each case until the {@link
 * CaseQueue} lets it start, and saves a report when it ends. A case can take its own {@link
 * Namespace}, the {@link RealCluster} and the {@link OperatorProcess} as parameters.
 */
final class EndToEndExtension
    implements ExecutionCondition, BeforeEachCallback, AfterEachCallback, ParameterResolver {
  /** The image that the operator uses for TrainingJobs. {@link TrainingJobE2E} builds it. */
  static final String PADDLE_IMAGE = "paddle";

  private static final Path REPORTS = Path.of("target", "e2e");

  /** JUnit's own time for a case includes its wait in the queue. This file has the real times. */
  private static final Path TIMELINE = REPORTS.resolve("timeline.txt");

  private static final CaseQueue QUEUE = new CaseQueue();
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(EndToEndExtension.class);
  private static final List<String> OPERATOR_FLAGS =
      List.of(
          "--pytorch-init-container-image=" + RealCluster.BASE_IMAGE,
          "--trainingjob-image=" + RealCluster.imageNamed(PADDLE_IMAGE),
          "--trainingjob-etcd-image=" + RealCluster.imageNamed(PADDLE_IMAGE),
          "--trainingjob-image-pull-policy=Never");

  private record Shared(RealCluster cluster, OperatorProcess operator) implements AutoCloseable {
    static Shared start() {
      try {
        RealCluster cluster = new RealCluster(Files.createDirectories(REPORTS));
        Files.writeString(TIMELINE, "");
        String history =
            "--history-url="
                + Files.createTempDirectory(REPORTS, "history")
                    .resolve("history.db")
                    .toAbsolutePath();
        Shared shared =
            new Shared(
                cluster,
                new OperatorProcess(
                    cluster,
                    REPORTS.resolve("operator.log"),
                    Stream.concat(OPERATOR_FLAGS.stream(), Stream.of(history)).toList()));
        // The nodes are not children of this JVM, and would outlive a Ctrl-C.
        Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        cluster.up();
        for (String crds : List.of("k8s/crds", "k8s/crds/mpi", "k8s/crds/trainer")) {
          cluster.kubectl("apply", "--server-side", "-k", crds);
        }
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

  /** Skips the class on a host that cannot start kubelets, unless the e2e profile requires it. */
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    if (context.getTestMethod().isPresent() || Boolean.getBoolean("e2e.required")) {
      return ConditionEvaluationResult.enabled(null);
    }
    String missing = RealCluster.missingRequirement().orElse(null);
    if (missing == null) {
      return ConditionEvaluationResult.enabled(null);
    }
    String reason =
        "%s was NOT RUN, because this host cannot start kubelets. %s"
            .formatted(context.getDisplayName(), missing);
    // Maven prints only the number of tests that were skipped.
    System.err.println(reason);
    return ConditionEvaluationResult.disabled(reason);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException, InterruptedException {
    Case testCase = caseOf(context);
    // All cases join the queue while the cluster starts, so their order is the same in every run.
    QUEUE.add(testCase);
    Shared shared = shared(context);
    QUEUE.awaitTurn(testCase);
    context.getStore(STORE).put(Instant.class, Instant.now());

    if (testCase.needs().usesOperator()) {
      shared.operator().ensureRunning();
    } else if (testCase.needs() == Needs.CLUSTER_WITHOUT_OPERATOR) {
      shared.operator().kill();
    }
    if (testCase.needs().usesNodes()) {
      context.getStore(STORE).put(Namespace.class, Namespace.create(shared.cluster()));
    }
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    Case testCase = caseOf(context);
    try {
      reportAndCleanUp(context);
      if (testCase.needs().usesOperator() && context.getExecutionException().isEmpty()) {
        assertThat(shared(context).operator().isAlive()).as("the operator still runs").isTrue();
      }
    } finally {
      QUEUE.remove(testCase);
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

  private static void reportAndCleanUp(ExtensionContext context) throws IOException {
    Namespace namespace = namespace(context);
    String name = context.getRequiredTestMethod().getName();
    if (namespace != null) {
      name += "-" + namespace.name();
      try {
        Files.writeString(REPORTS.resolve(name + ".txt"), namespace.describe());
        if (caseOf(context).needs() == Needs.CLUSTER_WITHOUT_OPERATOR) {
          // A namespace's pods can go before its jobs. The next case's operator would then be
          // forbidden to replace them, which that case would take for a missing permission.
          namespace.deleteJobs();
        }
      } finally {
        namespace.delete();
      }
    }
    Instant start = context.getStore(STORE).get(Instant.class, Instant.class);
    if (start != null) {
      long seconds = Duration.between(start, Instant.now()).toSeconds();
      Files.writeString(TIMELINE, "%s %4d s %s%n".formatted(start, seconds, name), APPEND);
    }
  }

  private static Case caseOf(ExtensionContext context) {
    EndToEnd annotation =
        AnnotationSupport.findAnnotation(context.getTestMethod(), EndToEnd.class)
            .or(() -> AnnotationSupport.findAnnotation(context.getTestClass(), EndToEnd.class))
            .orElseThrow();
    return new Case(annotation.value(), context.getUniqueId());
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
