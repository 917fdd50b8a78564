/**
 * Starts the verticles and watches the cluster. One event loop owns all their state. Start at
 * {@link io.coxswain.operator.Operator}.
 */
@NullMarked
package io.coxswain.operator;

import org.jspecify.annotations.NullMarked;
