/** The {@code status} command, which prints and follows jobs. */
@NullMarked
package io.coxswain.cli.status;

import org.jspecify.annotations.NullMarked;
