package io.coxswain.framework.kubeflow;

import java.lang.ref.SoftReference;
import java.util.function.Supplier;

/**
 * Caches a long text that all of a job's pods share, such as a list of addresses. The text is built
 * on first use and released when memory is short, so that many small manifests with thousands of
 * replicas each cannot fill the heap. Any thread may use it.
 */
final class SoftReferenceCache implements Supplier<String> {
  private final Supplier<String> builder;
  private volatile SoftReference<String> kept = new SoftReference<>(null);

  SoftReferenceCache(Supplier<String> builder) {
    this.builder = builder;
  }

  @Override
  public String get() {
    String text = kept.get();
    if (text == null) {
      text = builder.get();
      kept = new SoftReference<>(text);
    }
    return text;
  }
}
