/** The entry point, and the {@code run} command that wires the operator together. */
@NullMarked
package io.coxswain.cli;

import org.jspecify.annotations.NullMarked;
