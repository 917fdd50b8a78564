package io.coxswain.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a class of end-to-end cases, and says what they need. On a method, it overrides the class.
 * The build uses the tag to run these classes concurrently, in a JVM of their own.
 */
@Tag("e2e")
@ExtendWith(EndToEndExtension.class)
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@interface EndToEnd {
  Needs value() default Needs.NAMESPACE;

  /** What a case needs from the cluster. Waiting cases start in the order of these constants. */
  enum Needs {
    /** The whole cluster with the suite's operator stopped, because the case installs its own. */
    CLUSTER_WITHOUT_OPERATOR,
    /** The whole cluster, because the case kills a node or the operator. */
    WHOLE_CLUSTER,
    /** Only the cluster's closed network, on which the case starts local mode. */
    NETWORK_ONLY,
    /**
     * A namespace, for minutes. Such a case starts before the short ones, so that it is not last.
     */
    NAMESPACE_FOR_LONG,
    /** A namespace. The case shares the nodes and the operator with other cases. */
    NAMESPACE;

    boolean isExclusive() {
      return this == CLUSTER_WITHOUT_OPERATOR || this == WHOLE_CLUSTER;
    }

    boolean usesNodes() {
      return this != NETWORK_ONLY;
    }

    boolean usesOperator() {
      return this != CLUSTER_WITHOUT_OPERATOR && this != NETWORK_ONLY;
    }
  }
}
