package io.coxswain.framework.kubeflow;

import static io.coxswain.framework.kubeflow.RoleList.WORKER;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.StatusFormat;
import io.coxswain.framework.mpi.MpiCluster;
import io.coxswain.framework.mpi.MpiImplementation;
import io.coxswain.model.ChildKind;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.CrdSchemaHint;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.KindTraits;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.ExitCodeRule;
import io.coxswain.model.rules.StartRules;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.text.IntRanges;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes MPIJob, whose one Launcher runs {@code mpirun} on its Workers over SSH. */
public final class MpiJobFramework implements Framework {
  private static final String LAUNCHER = "launcher";
  private static final int DEFAULT_BACKOFF_LIMIT = 6;
  private static final String AT_STARTUP = "AtStartup";
  private static final String WAIT_FOR_WORKERS = "WaitForWorkersReady";

  private static final ReplicaSpecsReader REPLICA_SPECS =
      new ReplicaSpecsReader(
          "mpiReplicaSpecs",
          List.of("Launcher", "Worker"),
          /* allowsOtherRoles= */ false,
          /* mainContainer= */ "",
          /* portName= */ "",
          /* port= */ 0,
          RestartPolicy.NEVER);

  record Spec(
      @CrdSchemaHint(value = "The roles: Launcher and Worker.", required = true)
          Map<String, ReplicaSpec> mpiReplicaSpecs,
      @CrdSchemaHint(value = "How many ranks each host takes.", byDefault = "1")
          @Nullable Integer slotsPerWorker,
      @CrdSchemaHint(value = "OpenMPI, Intel or MPICH.", byDefault = "\"OpenMPI\"")
          String mpiImplementation,
      @CrdSchemaHint(value = "Where each pod gets the SSH key.", byDefault = "\"/root/.ssh\"")
          String sshAuthMountPath,
      @CrdSchemaHint(
              value = "AtStartup, or WaitForWorkersReady to create the launcher's pod only then.",
              byDefault = "\"AtStartup\"")
          String launcherCreationPolicy,
      @CrdSchemaHint(value = "Whether the launcher hosts ranks too.", byDefault = "false")
          boolean runLauncherAsWorker) {}

  @Override
  public ResourceKind kind() {
    return new ResourceKind("kubeflow.org", "v2beta1", "MPIJob", "mpijobs");
  }

  @Override
  public Class<? extends Record> specModel() {
    return Spec.class;
  }

  @Override
  public String controllerName() {
    return "kubeflow.org/mpi-operator";
  }

  @Override
  public StatusFormat statusFormat() {
    return new MpiJobStatusFormat();
  }

  @Override
  public String crdFolder() {
    return "mpi";
  }

  @Override
  public List<ChildKind> otherChildKinds() {
    return MpiCluster.CHILD_KINDS;
  }

  @Override
  public Optional<String> conversionFrom(String apiVersion) {
    return Optional.of(
            "write kubeflow.org/v2beta1. Workers are then reached over SSH, so the image needs"
                + " sshd, and a Worker needs no command that sleeps. Remove mainContainer, since"
                + " the first container is the main one, and give Worker its replicas")
        .filter(unused -> apiVersion.equals("kubeflow.org/v1"));
  }

  @Override
  public Workload describe(JobReadContext job) {
    Spec spec = job.spec(Spec.class);
    RoleList roles = REPLICA_SPECS.read(job, spec.mpiReplicaSpecs());
    checkRoles(job, spec, roles);
    Role written = roles.find(LAUNCHER).orElse(null);
    if (written == null) {
      return Workload.of(
          roles.all(),
          "",
          SuccessRule.ALL,
          RoleDependencies.elastic(roles.all()),
          (replica, pod) -> {});
    }
    Role launcher = retried(job, written);
    List<Role> workers = roles.find(WORKER).map(role -> retried(job, role)).stream().toList();
    MpiJobChildren children =
        new MpiJobChildren(
            job,
            job.choose(
                "spec.mpiImplementation",
                spec.mpiImplementation(),
                List.of(MpiImplementation.values()),
                MpiImplementation.OPEN_MPI),
            requireNonNullElse(job.atLeast(0, "spec.slotsPerWorker", spec.slotsPerWorker()), 1),
            launcher,
            workers,
            spec.runLauncherAsWorker(),
            spec.sshAuthMountPath().isEmpty()
                ? MpiCluster.ROOT_SSH_DIRECTORY
                : spec.sshAuthMountPath());
    children.cluster().checkSize(job, roles.path() + ".Worker.replicas");
    return new Workload(
        Stream.concat(Stream.of(launcher), workers.stream()).toList(),
        List.of(LAUNCHER),
        SuccessRule.ALL,
        children
            .cluster()
            .dependencies()
            .withStartRules(
                waitsForWorkers(job, spec) ? new WorkersFirst(workers) : StartRules.NONE),
        children::configure,
        /* hasServices= */ false,
        children.resources(),
        traits(job, roles));
  }

  /** The launcher creation policy {@code WaitForWorkersReady}. */
  private record WorkersFirst(List<Role> workers) implements StartRules {
    @Override
    public boolean ordersRoles() {
      return true;
    }

    @Override
    public Optional<String> awaitedBy(
        Role role, ReplicaIndexSet succeeded, Predicate<Role> isReady) {
      return workers.stream()
          .filter(each -> role.key().equals(LAUNCHER) && !isReady.test(each))
          .findFirst()
          .map(each -> each.name() + " is Ready");
    }
  }

  private static void checkRoles(JobReadContext job, Spec spec, RoleList roles) {
    if (roles.count(LAUNCHER) != 1) {
      job.refuse(
          roles.path() + ".Launcher",
          "the job has " + MessageText.count(roles.count(LAUNCHER), "launcher"),
          "give it one");
    }
    spec.mpiReplicaSpecs()
        .forEach(
            (name, role) -> {
              if (name.equalsIgnoreCase(WORKER) && requireNonNullElse(role.replicas(), 0) == 0) {
                job.refuse(
                    roles.path() + "." + name + ".replicas",
                    "the role has no replicas",
                    "use 1 or more, or remove the role");
              }
              if (role.restartPolicy().equalsIgnoreCase(RestartPolicy.ALWAYS.toString())) {
                job.refuse(
                    roles.path() + "." + name + ".restartPolicy",
                    "Always would run the job for ever",
                    "use OnFailure, Never or ExitCode");
              }
            });
  }

  private static boolean waitsForWorkers(JobReadContext job, Spec spec) {
    String policy = spec.launcherCreationPolicy();
    if (policy.isEmpty() || policy.equalsIgnoreCase(AT_STARTUP)) {
      return false;
    }
    if (!policy.equalsIgnoreCase(WAIT_FOR_WORKERS)) {
      job.warn(
          "UnknownValue",
          "spec.launcherCreationPolicy %s is taken for %s"
              .formatted(MessageText.quote(policy), WAIT_FOR_WORKERS));
    }
    return true;
  }

  /**
   * MPI Operator retries a launcher under either restart policy. The operator does the retrying
   * here, since a kubelet would restart {@code mpirun} without waiting for its workers.
   */
  private static Role retried(JobReadContext job, Role role) {
    boolean byExitCode = role.restartPolicy() == RestartPolicy.EXIT_CODE;
    return new Role(
        role.name(),
        role.key(),
        role.replicas(),
        byExitCode ? RestartPolicy.EXIT_CODE : RestartPolicy.REPLACE,
        role.template(),
        new ExitCodeRule(byExitCode ? IntRanges.NONE : job.fatalExitCodes(), IntRanges.NONE));
  }

  private static KindTraits traits(JobReadContext job, RoleList roles) {
    String priorityClass =
        roles.all().stream()
            .map(role -> Json.text(role.template().newBuilder().spec(), "priorityClassName"))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    return new KindTraits(
        CleanPodPolicy.NONE,
        /* ttl= */ null,
        DEFAULT_BACKOFF_LIMIT,
        MpiCluster.NEEDS_NEW_PODS,
        /* elasticity= */ null,
        new GangScheduling.Defaults(
            null,
            job.annotation(GangScheduling.QUEUE_ANNOTATION),
            priorityClass,
            /* timeoutSeconds= */ 0,
            Map.of(),
            /* fillsInLimits= */ true),
        KindTraits.OwnStatus.NONE);
  }
}
