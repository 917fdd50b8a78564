/**
 * What happened to a job over time, and the split of that time into phases. These classes know no
 * database and no clock.
 */
@NullMarked
package io.coxswain.history.timeline;

import org.jspecify.annotations.NullMarked;
