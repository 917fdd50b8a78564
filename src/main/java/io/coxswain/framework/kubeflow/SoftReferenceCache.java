package io.coxswain.framework.kubeflow;

import java.lang.ref.SoftReference;
import java.util.function.Supplier;

/**
 * A long text that all of a job's pods share. It is built when it is first needed and given up when
 * memory is short, so that many small manifests of wide jobs cannot fill the heap.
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
