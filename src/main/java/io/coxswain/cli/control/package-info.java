/** The commands that suspend, resume, restart and rerun a job. */
@NullMarked
package io.coxswain.cli.control;

import org.jspecify.annotations.NullMarked;
