/** The policies that decide what a failure restarts, and what the restart costs. */
@NullMarked
package io.coxswain.plan.recovery;

import org.jspecify.annotations.NullMarked;
