/** The kinds of job, one file each, and the reading and validation that they share. */
@NullMarked
package io.coxswain.framework;

import org.jspecify.annotations.NullMarked;
