package io.coxswain.cli.local;

import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.NodeListener;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Kills one pod, once, after it has logged a given text a given number of times. It forwards all
 * output to another listener. Any thread may call it.
 */
final class DemoPodKiller implements NodeListener {
  private final NodeListener next;
  private final String pod;
  private final String trigger;
  private final AtomicInteger matchesLeft;
  private final CompletableFuture<Source> triggered = new CompletableFuture<>();

  DemoPodKiller(NodeListener next, String pod, String trigger, int times) {
    this.next = next;
    this.pod = pod;
    this.trigger = trigger;
    this.matchesLeft = new AtomicInteger(times);
  }

  /**
   * Supplies the node. The constructor cannot take it, because the node is created with this
   * listener.
   */
  void attach(LocalNode node) {
    var unused =
        triggered.thenAccept(
            source -> {
              next.notice(
                  "Killing "
                      + pod
                      + " with SIGKILL, as a crash would. Its peers will report errors");
              node.kill(source.namespace(), pod);
            });
  }

  @Override
  public void notice(String text) {
    next.notice(text);
  }

  @Override
  public void output(Source source, String line) {
    next.output(source, line);
    if (source.pod().equals(pod) && line.contains(trigger) && matchesLeft.decrementAndGet() == 0) {
      triggered.complete(source);
    }
  }
}
