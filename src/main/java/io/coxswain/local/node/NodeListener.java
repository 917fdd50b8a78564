package io.coxswain.local.node;

/**
 * Receives the local node's notices and its containers' output. It is called from several threads.
 */
public interface NodeListener {
  /** Reports a way in which this node differs from a real one, once, when it first matters. */
  void notice(String text);

  /** Reports a line that a container wrote, unchanged. */
  void output(Source source, String line);

  /**
   * The container that wrote a line.
   *
   * @param main whether it is the pod's first regular container
   */
  record Source(String namespace, String pod, String container, boolean main) {}
}
