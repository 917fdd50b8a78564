/** The commands, their configuration, and the wiring of everything else. */
@NullMarked
package io.coxswain.cli;

import org.jspecify.annotations.NullMarked;
