package io.coxswain.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Marks a class that mostly waits and starts no cluster, so that it runs beside the other classes.
 * The lock keeps its own tests in order, and lets only one such class run at a time.
 */
@Execution(ExecutionMode.CONCURRENT)
@ResourceLock("classes that mostly wait")
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface MostlyWaits {}
