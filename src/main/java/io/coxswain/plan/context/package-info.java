/**
 * The immutable view of a job that the planner's policies read, and the values that they all
 * return.
 */
@NullMarked
package io.coxswain.plan.context;

import org.jspecify.annotations.NullMarked;
