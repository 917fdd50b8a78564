/** The policies that start, suspend, resize and end a job. */
@NullMarked
package io.coxswain.plan.lifecycle;

import org.jspecify.annotations.NullMarked;
