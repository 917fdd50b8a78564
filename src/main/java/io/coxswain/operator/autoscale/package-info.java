/** Runs the autoscaler on a timer, and stores each size in its job's status. */
@NullMarked
package io.coxswain.operator.autoscale;

import org.jspecify.annotations.NullMarked;
