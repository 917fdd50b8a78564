/**
 * The pure planner: from a job, what was seen of its children, and the time, to what should be
 * written. Start at {@link io.coxswain.plan.Planner}; each other file is one policy or one record.
 */
@NullMarked
package io.coxswain.plan;

import org.jspecify.annotations.NullMarked;
