package io.coxswain.model;

import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.text.Json;
import tools.jackson.databind.node.ObjectNode;

/** The names and values of the labels and annotations on a job's children. */
public final class Labels {
  public static final String OPERATOR = "training.kubeflow.org/operator-name";
  public static final String JOB = "training.kubeflow.org/job-name";
  public static final String ROLE = "training.kubeflow.org/replica-type";
  public static final String INDEX = "training.kubeflow.org/replica-index";
  public static final String JOB_ROLE = "training.kubeflow.org/job-role";

  /** The annotation that holds a pod's {@link PodIncarnation}. */
  public static final String INCARNATION = "coxswain.io/incarnation";

  /** Marks a pod that was created as a member of a gang. */
  public static final String GANG_MEMBER = "coxswain.io/gang-member";

  /** The environment variable that gives a member of a gang the number of its attempt. */
  public static final String ATTEMPT_VARIABLE = "COXSWAIN_ATTEMPT";

  /** The annotation that tells a pod's wrappers to wait, or to start or stop their programs. */
  public static final String WRAPPER_COMMAND = "coxswain.io/wrapper-command";

  public static final String WRAPPER_COMMAND_TIME = "coxswain.io/wrapper-command-time";

  /** The annotation that names the containers which have a wrapper, with commas between. */
  public static final String WRAPPED_CONTAINERS = "coxswain.io/wrapped-containers";

  /**
   * The annotation that holds a digest of the body last written to a dependent resource, or of what
   * a pod with wrappers was built from.
   */
  public static final String DIGEST = "coxswain.io/digest";

  /**
   * The annotation that names the replica of a pod whose labels do not, such as {@code worker-1}.
   */
  public static final String REPLICA = "coxswain.io/replica";

  private static final String CONTROLLER = "-controller";

  /** Kueue selects the pods of an MPIJob by the name of the operator that first served the kind. */
  private static final String MPI_OPERATOR = "mpi-operator";

  private static final String MPI_JOB = "mpijob";

  private Labels() {}

  public static String operatorOf(ResourceKind kind) {
    return kind.singular().equals(MPI_JOB) ? MPI_OPERATOR : kind.singular() + CONTROLLER;
  }

  /**
   * The singular name of the kind that an {@link #OPERATOR} label's value stands for, or empty if
   * the value has another form.
   */
  public static String kindOf(String operator) {
    if (operator.equals(MPI_OPERATOR)) {
      return MPI_JOB;
    }
    return operator.endsWith(CONTROLLER)
        ? operator.substring(0, operator.length() - CONTROLLER.length())
        : "";
  }

  public static ObjectNode of(JobId job) {
    return Json.object().put(OPERATOR, operatorOf(job.kind())).put(JOB, job.name());
  }

  public static ObjectNode of(JobId job, Replica replica) {
    return of(job).put(ROLE, replica.role()).put(INDEX, Integer.toString(replica.index()));
  }

  /** The label selector for the pods of one role. */
  public static String selector(JobId job, Role role) {
    return JOB
        + "="
        + job.name()
        + ","
        + OPERATOR
        + "="
        + operatorOf(job.kind())
        + ","
        + ROLE
        + "="
        + role.key();
  }
}
