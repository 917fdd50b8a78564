/**
 * The pure autoscaler: from the cluster's nodes and pods to the sizes of its elastic jobs. Start at
 * {@link io.coxswain.autoscale.Autoscaler}.
 */
@NullMarked
package io.coxswain.autoscale;

import org.jspecify.annotations.NullMarked;
