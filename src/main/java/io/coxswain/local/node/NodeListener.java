package io.coxswain.local.node;

/** Hears what happens on the local node. Called from several threads. */
public interface NodeListener {
  /** A way in which this node differs from a real one. Each is said once, when it first matters. */
  void notice(String text);

  /** A line that a container wrote, as it wrote it. */
  void output(Source source, String line);

  /**
   * The writer of a line.
   *
   * @param main whether it is the pod's first regular container
   */
  record Source(String namespace, String pod, String container, boolean main) {}
}
