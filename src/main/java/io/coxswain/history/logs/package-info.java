/** Choosing and reading the ends of the logs that stand for an attempt. */
@NullMarked
package io.coxswain.history.logs;

import org.jspecify.annotations.NullMarked;
