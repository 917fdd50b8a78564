/**
 * The planner: a pure function from a job and what was observed to a plan, in four phases. Start at
 * {@link io.coxswain.plan.Planner}.
 */
@NullMarked
package io.coxswain.plan;

import org.jspecify.annotations.NullMarked;
