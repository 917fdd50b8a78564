/** Reads pods' logs, to detect a stall and to save the output of a failed container. */
@NullMarked
package io.coxswain.operator.logs;

import org.jspecify.annotations.NullMarked;
