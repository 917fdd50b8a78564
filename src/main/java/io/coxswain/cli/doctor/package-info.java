/** The {@code doctor} command, with one class for each thing that it checks. */
@NullMarked
package io.coxswain.cli.doctor;

import org.jspecify.annotations.NullMarked;
