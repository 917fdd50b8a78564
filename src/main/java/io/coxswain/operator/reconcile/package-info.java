/**
 * Reconciles jobs. Each job has a {@link io.coxswain.operator.reconcile.ReconcilerVerticle}, whose
 * {@link io.coxswain.operator.reconcile.ReconcileLoop} decides when a pass runs. The {@code
 * JobReconciler} makes the pass: it asks the planner for a plan, and carries it out.
 */
@NullMarked
package io.coxswain.operator.reconcile;

import org.jspecify.annotations.NullMarked;
