/** The policies that find out how a pod ended or whether a job has stalled, and why. */
@NullMarked
package io.coxswain.plan.failure;

import org.jspecify.annotations.NullMarked;
