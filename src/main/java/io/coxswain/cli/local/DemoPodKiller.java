package io.coxswain.cli.local;

import io.coxswain.local.node.LocalNode;
import io.coxswain.local.node.NodeListener;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Passes on all that it hears, and kills one pod, once, when that has said its cue often enough.
 */
public final class DemoPodKiller implements NodeListener {
  private final NodeListener next;
  private final String pod;
  private final String cue;
  private final AtomicInteger cuesLeft;
  private final CompletableFuture<Source> due = new CompletableFuture<>();

  public DemoPodKiller(NodeListener next, String pod, String cue, int times) {
    this.next = next;
    this.pod = pod;
    this.cue = cue;
    this.cuesLeft = new AtomicInteger(times);
  }

  /** The node is made with its observer, so it can only be named afterwards. */
  public void arm(LocalNode node) {
    var unused =
        due.thenAccept(
            victim -> {
              next.notice(
                  "Killing "
                      + pod
                      + " with SIGKILL, as a crash would. Its peers will report errors");
              node.kill(victim.namespace(), pod);
            });
  }

  @Override
  public void notice(String text) {
    next.notice(text);
  }

  @Override
  public void output(Source source, String line) {
    next.output(source, line);
    if (source.pod().equals(pod) && line.contains(cue) && cuesLeft.decrementAndGet() == 0) {
      due.complete(source);
    }
  }
}
