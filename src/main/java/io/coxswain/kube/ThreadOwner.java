package io.coxswain.kube;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an object without locks is used by one thread only. Its methods begin with {@code
 * assert owner.isCurrent();}, which fails in tests and costs nothing while assertions are off.
 */
public final class ThreadOwner {
  private final AtomicReference<@Nullable Thread> owner = new AtomicReference<>();

  /**
   * Returns whether the calling thread is the first that ever asked. The constructor does not
   * count, because objects are often built on another thread than the event loop that uses them.
   */
  public boolean isCurrent() {
    Thread current = Thread.currentThread();
    return current.equals(owner.get()) || owner.compareAndSet(null, current);
  }
}
