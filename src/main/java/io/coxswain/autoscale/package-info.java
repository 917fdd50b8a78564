/**
 * The cluster-wide autoscaler, as a pure function. Start at {@link
 * io.coxswain.autoscale.Autoscaler}.
 */
@NullMarked
package io.coxswain.autoscale;

import org.jspecify.annotations.NullMarked;
