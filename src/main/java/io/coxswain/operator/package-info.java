/**
 * Starts the verticles and watches the cluster. One event loop, called the operator's event loop,
 * owns the state of all of them. Start reading at {@link io.coxswain.operator.Operator}.
 */
@NullMarked
package io.coxswain.operator;

import org.jspecify.annotations.NullMarked;
