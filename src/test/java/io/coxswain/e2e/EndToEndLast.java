package io.coxswain.e2e;

import java.util.Comparator;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/** The real cluster stays up until the run ends, and would slow down any test that came later. */
public final class EndToEndLast implements ClassOrderer {
  @Override
  public void orderClasses(ClassOrdererContext context) {
    context
        .getClassDescriptors()
        .sort(Comparator.comparing(each -> each.getTestClass().getName().endsWith("E2E")));
  }
}
