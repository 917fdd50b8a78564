package io.coxswain.framework.trainingjob;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.JobValidator;
import io.coxswain.framework.trainingjob.TrainingJobSpec.Trainer;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.GangScheduling;
import io.coxswain.model.KindTraits;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.MessageText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Describes Paddle's TrainingJob: a master, parameter servers and trainers, which find each other
 * by listing pods by label.
 */
public final class TrainingJobFramework implements Framework {
  public static final ResourceKind KIND =
      new ResourceKind("paddlepaddle.org", "v1", "TrainingJob", "trainingjobs");

  static final String MASTER = "master";
  static final String PSERVER = "pserver";
  static final String TRAINER = "trainer";
  static final int MAX_PORTS = 1000;

  private static final int MAX_PORT = 65_535;
  private static final int RETRIES_PER_TRAINER = 3;
  private static final Pattern ENDPOINTS =
      Pattern.compile(
          "(http://)?[\\w.:\\[\\]-]+:\\d{1,5}(,(http://)?[\\w.:\\[\\]-]+:\\d{1,5}){0,8}");

  /**
   * The administrator's settings for the images of TrainingJobs.
   *
   * @param image the image of a job that names none
   * @param pullPolicy the policy of every container. If it is empty, the master and the trainers
   *     get {@code Always}
   */
  public record Images(String image, String etcdImage, String pullPolicy) {
    public static final Images BUILT_IN =
        new Images("paddlepaddle/paddlecloud-job", "gcr.io/etcd-development/etcd:v3.6.5", "");
  }

  @Override
  public ResourceKind kind() {
    return KIND;
  }

  @Override
  public String label() {
    return KIND.singular();
  }

  @Override
  public List<String> shortNames() {
    return List.of("tj");
  }

  @Override
  public Class<? extends Record> specModel() {
    return TrainingJobSpec.class;
  }

  @Override
  public Optional<Class<? extends Record>> statusModel() {
    return Optional.of(TrainingJobStatus.class);
  }

  @Override
  public Workload describe(JobReadContext job) {
    TrainingJobSpec spec = job.spec(TrainingJobSpec.class);
    boolean sizesValid = checkSizes(job, spec);
    checkOtherFields(job, spec);
    TrainingJobPodTemplates pods = new TrainingJobPodTemplates(job, spec);
    boolean faultTolerant = spec.faultTolerant();

    List<Role> roles = new ArrayList<>();
    if (faultTolerant) {
      roles.add(server(MASTER, 1, pods.master()));
    }
    roles.add(
        server(
            PSERVER,
            sizesValid ? spec.pserver().minInstance() : job.currentSize(PSERVER),
            pods.pserver()));
    roles.add(
        new Role(
            TRAINER,
            sizesValid ? trainers(job, spec.trainer()) : job.currentSize(TRAINER),
            faultTolerant ? RestartPolicy.REPLACE : RestartPolicy.NEVER,
            pods.trainer()));
    return new Workload(
        List.copyOf(roles),
        List.of(TRAINER),
        faultTolerant ? new AnyTrainerOnceIdle() : SuccessRule.ALL,
        RoleDependencies.selfRestoring(roles)
            .withStartRules(
                new TrainingJobStartRules(faultTolerant ? spec.trainer().minInstance() : 0)),
        (replica, pod) -> {},
        /* hasServices= */ false,
        /* dependentResources= */ List.of(),
        traits(spec, sizesValid));
  }

  /** The trainers share one queue of work, so it is done once one has succeeded and none runs. */
  private static final class AnyTrainerOnceIdle implements SuccessRule {
    @Override
    public boolean isMet(Role role, int succeeded, Supplier<Stream<Replica>> running) {
      return succeeded > 0 && running.get().noneMatch(replica -> replica.role().equals(role.key()));
    }

    /** A trainer that fails after another's success may still have had work, so it is retried. */
    @Override
    public Optional<Instant> endOfTraining(Role role, Stream<Instant> successes) {
      return Optional.empty();
    }
  }

  private static KindTraits traits(TrainingJobSpec spec, boolean sizesValid) {
    Trainer trainer = spec.trainer();
    return new KindTraits(
        CleanPodPolicy.RUNNING,
        /* ttl= */ null,
        sizesValid && spec.faultTolerant() ? RETRIES_PER_TRAINER * trainer.maxInstance() : null,
        "its pods find their peers by listing pods, and would take a waiting one for a running one",
        sizesValid && spec.isElastic()
            ? new KindTraits.Elasticity(trainer.minInstance(), trainer.maxInstance())
            : null,
        GangScheduling.Defaults.NONE,
        TrainingJobStatus::of);
  }

  private static Role server(String name, int replicas, PodTemplate template) {
    return new Role(name, replicas, RestartPolicy.ALWAYS, template)
        .withFailureRule(new ServerFailureRule());
  }

  /** The size that the autoscaler chose, clamped to the job's current bounds. */
  private static int trainers(JobReadContext job, Trainer trainer) {
    int chosen = job.status().recovery().scaleOrUnset().replicas();
    return Math.max(trainer.minInstance(), Math.min(chosen, trainer.maxInstance()));
  }

  /** Validates the numbers of replicas, and returns whether they can be used. */
  private static boolean checkSizes(JobReadContext job, TrainingJobSpec spec) {
    int problemsBefore = job.problemCount();
    Trainer trainer = spec.trainer();
    job.atLeast(1, "spec.pserver.min-instance", spec.pserver().minInstance());
    job.atLeast(1, "spec.trainer.min-instance", trainer.minInstance());
    String field = "spec.trainer.max-instance";
    long total =
        (spec.faultTolerant() ? 1L : 0L) + spec.pserver().minInstance() + trainer.maxInstance();
    if (trainer.maxInstance() < trainer.minInstance()) {
      job.refuse(
          field,
          trainer.maxInstance() + " is less than min-instance",
          "use " + trainer.minInstance() + " or more");
    } else if (total > Workload.MAX_REPLICAS) {
      job.refuse(
          spec.pserver().minInstance() > trainer.maxInstance()
              ? "spec.pserver.min-instance"
              : field,
          "the job could have " + total + " replicas, which is past 10,000",
          "use fewer");
    } else if (spec.isElastic() && !spec.faultTolerant()) {
      job.refuse(
          "spec.fault_tolerant",
          "it is false, yet the job is elastic (%d to %d trainers)"
              .formatted(trainer.minInstance(), trainer.maxInstance()),
          "set it to true, or make max-instance equal min-instance");
    } else if (spec.isElastic()) {
      checkNameAtMaxSize(job, trainer);
    }
    return job.problemCount() == problemsBefore;
  }

  /** Checks the longest pod name at the largest size, so that growing never makes a job invalid. */
  private static void checkNameAtMaxSize(JobReadContext job, Trainer trainer) {
    JobValidator.checkPodName(
        job, job.id().nameOf(new Replica(TRAINER, trainer.maxInstance() - 1)), "at max-instance, ");
  }

  private static void checkOtherFields(JobReadContext job, TrainingJobSpec spec) {
    job.atLeast(1, "spec.port", spec.port());
    job.atLeast(1, "spec.ports_num", spec.densePorts());
    job.atLeast(1, "spec.ports_num_for_sparse", spec.sparsePorts());
    job.atLeast(1, "spec.passes", spec.passes());
    if (spec.portCount() > MAX_PORTS) {
      job.refuse(
          "spec.ports_num",
          "with ports_num_for_sparse it makes " + spec.portCount() + " ports",
          "use at most " + MAX_PORTS);
    } else if (spec.port() + spec.portCount() - 1 > MAX_PORT) {
      job.refuse(
          "spec.port",
          "%d ports from %d go past %d".formatted(spec.portCount(), spec.port(), MAX_PORT),
          "start lower");
    }
    String etcd = spec.etcdEndpoint();
    if (!etcd.isEmpty() && !spec.faultTolerant()) {
      job.warn("IgnoredField", "etcd-endpoint is ignored: only a fault-tolerant job uses etcd");
    } else if (!etcd.isEmpty() && !ENDPOINTS.matcher(etcd).matches()) {
      job.refuse(
          "spec." + (spec.master().etcdEndpoint().isEmpty() ? TRAINER : MASTER) + ".etcd-endpoint",
          MessageText.quote(etcd) + " is not a plain-HTTP address",
          "write host:port, or several with commas between");
    }
    if (spec.trainer().passes() != 0 && spec.trainer().passes() != spec.passes()) {
      job.warn("IgnoredField", "spec.trainer.passes is ignored; use spec.passes");
    }
    if (spec.trainer().entrypoint().isBlank()) {
      job.warn("NoEntrypoint", "spec.trainer.entrypoint is empty, so trainers have nothing to run");
    }
  }
}
