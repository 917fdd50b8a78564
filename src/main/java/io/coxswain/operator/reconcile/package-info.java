/** Runs one reconciler verticle for each job, which carries out the planner's plans. */
@NullMarked
package io.coxswain.operator.reconcile;

import org.jspecify.annotations.NullMarked;
