/** The {@code local} and {@code demo} commands, which run jobs on this machine. */
@NullMarked
package io.coxswain.cli.local;

import org.jspecify.annotations.NullMarked;
