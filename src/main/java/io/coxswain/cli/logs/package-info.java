/** The command that prints the logs of all of a job's replicas as one stream. */
@NullMarked
package io.coxswain.cli.logs;

import org.jspecify.annotations.NullMarked;
