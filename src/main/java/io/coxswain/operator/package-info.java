/**
 * The verticles, and the executor that carries plans out. All of them run on one event loop, which
 * owns all their state. Start at {@link io.coxswain.operator.Operator}.
 */
@NullMarked
package io.coxswain.operator;

import org.jspecify.annotations.NullMarked;
