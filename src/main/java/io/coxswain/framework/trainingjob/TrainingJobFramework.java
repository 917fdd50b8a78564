package io.coxswain.framework.trainingjob;

import io.coxswain.framework.Framework;
import io.coxswain.framework.JobReadContext;
import io.coxswain.framework.JobValidator;
import io.coxswain.framework.trainingjob.TrainingJobSpec.Trainer;
import io.coxswain.model.CleanPodPolicy;
import io.coxswain.model.KindTraits;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.Workload;
import io.coxswain.model.Workload.SuccessRule;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Paddle's TrainingJob: a master, pservers and trainers, which find each other by their labels. */
public final class TrainingJobFramework implements Framework {
  public static final ResourceKind KIND =
      new ResourceKind("paddlepaddle.org", "v1", "TrainingJob", "trainingjobs");

  static final String MASTER = "master";
  static final String PSERVER = "pserver";
  static final String TRAINER = "trainer";
  static final int MOST_PORTS = 1000;

  private static final int LAST_PORT = 65_535;
  private static final int RETRIES_PER_TRAINER = 3;
  private static final Pattern ENDPOINTS =
      Pattern.compile(
          "(http://)?[\\w.:\\[\\]-]+:\\d{1,5}(,(http://)?[\\w.:\\[\\]-]+:\\d{1,5}){0,8}");

  /**
   * The administrator's choice of images.
   *
   * @param image for a job that names none
   * @param pullPolicy of every container. If empty, Always for the master and the trainers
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
    boolean sized = checkSizes(job, spec);
    checkRest(job, spec);
    TrainingJobPodTemplates pods = new TrainingJobPodTemplates(job, spec);
    boolean tolerant = spec.faultTolerant();

    List<Role> roles = new ArrayList<>();
    if (tolerant) {
      roles.add(server(MASTER, 1, pods.master()));
    }
    roles.add(
        server(PSERVER, sized ? spec.pserver().least() : job.presentSize(PSERVER), pods.pserver()));
    roles.add(
        new Role(
            TRAINER,
            sized ? trainers(job, spec.trainer()) : job.presentSize(TRAINER),
            tolerant ? RestartPolicy.REPLACE : RestartPolicy.NEVER,
            pods.trainer()));
    return new Workload(
        List.copyOf(roles),
        TRAINER,
        tolerant ? SuccessRule.ANY_THEN_IDLE : SuccessRule.ALL,
        RoleDependencies.selfRestoring(roles),
        (replica, pod) -> {},
        List.of(MASTER, PSERVER, TRAINER),
        false,
        null,
        traits(spec, sized));
  }

  private static KindTraits traits(TrainingJobSpec spec, boolean sized) {
    Trainer trainer = spec.trainer();
    return new KindTraits(
        CleanPodPolicy.RUNNING,
        sized && spec.faultTolerant() ? RETRIES_PER_TRAINER * trainer.most() : null,
        // The image's start script exits with 0, untrained, on seeing more Failed trainers.
        spec.faultTolerant() ? trainer.least() : 0,
        sized && spec.isElastic()
            ? new KindTraits.Elasticity(trainer.least(), trainer.most())
            : null,
        TrainingJobStatus::of);
  }

  private static Role server(String name, int replicas, PodTemplate template) {
    return new Role(name, replicas, RestartPolicy.ALWAYS, template)
        .withImportance(Role.Importance.AUXILIARY);
  }

  /** The autoscaler's choice, within the bounds that the job has now. */
  private static int trainers(JobReadContext job, Trainer trainer) {
    int chosen = job.status().recovery().scaleOrUnset().replicas();
    return Math.max(trainer.least(), Math.min(chosen, trainer.most()));
  }

  private static boolean checkSizes(JobReadContext job, TrainingJobSpec spec) {
    int known = job.refusals();
    Trainer trainer = spec.trainer();
    job.atLeast(1, "spec.pserver.min-instance", spec.pserver().least());
    job.atLeast(1, "spec.trainer.min-instance", trainer.least());
    String field = "spec.trainer.max-instance";
    long total = (spec.faultTolerant() ? 1L : 0L) + spec.pserver().least() + trainer.most();
    if (trainer.most() < trainer.least()) {
      job.refuse(
          field,
          trainer.most() + " is less than min-instance",
          "use " + trainer.least() + " or more");
    } else if (total > Workload.MAX_REPLICAS) {
      job.refuse(
          spec.pserver().least() > trainer.most() ? "spec.pserver.min-instance" : field,
          "the job could have " + total + " replicas, which is past 10,000",
          "use fewer");
    } else if (spec.isElastic() && !spec.faultTolerant()) {
      job.refuse(
          "spec.fault_tolerant",
          "it is false, yet the job is elastic (%d to %d trainers)"
              .formatted(trainer.least(), trainer.most()),
          "set it to true, or make max-instance equal min-instance");
    } else if (spec.isElastic()) {
      checkRoomToGrow(job, trainer);
    }
    return job.refusals() == known;
  }

  /** Growing must never make a job invalid. */
  private static void checkRoomToGrow(JobReadContext job, Trainer trainer) {
    JobValidator.checkPodName(
        job, job.id().nameOf(new Replica(TRAINER, trainer.most() - 1)), "at max-instance, ");
  }

  private static void checkRest(JobReadContext job, TrainingJobSpec spec) {
    job.atLeast(1, "spec.port", spec.port());
    job.atLeast(1, "spec.ports_num", spec.densePorts());
    job.atLeast(1, "spec.ports_num_for_sparse", spec.sparsePorts());
    job.atLeast(1, "spec.passes", spec.passes());
    if (spec.portCount() > MOST_PORTS) {
      job.refuse(
          "spec.ports_num",
          "with ports_num_for_sparse it makes " + spec.portCount() + " ports",
          "use at most " + MOST_PORTS);
    } else if (spec.port() + spec.portCount() - 1 > LAST_PORT) {
      job.refuse(
          "spec.port",
          "%d ports from %d go past %d".formatted(spec.portCount(), spec.port(), LAST_PORT),
          "start lower");
    }
    String etcd = spec.etcdEndpoint();
    if (!etcd.isEmpty() && !spec.faultTolerant()) {
      job.warn("IgnoredField", "etcd-endpoint is ignored: only a fault-tolerant job uses etcd");
    } else if (!etcd.isEmpty() && !ENDPOINTS.matcher(etcd).matches()) {
      job.refuse(
          "spec." + (spec.master().etcdEndpoint().isEmpty() ? TRAINER : MASTER) + ".etcd-endpoint",
          Words.quote(etcd) + " is not a plain-HTTP address",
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
