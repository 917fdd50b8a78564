/** Every reason that the planner can give: its code, its data and its sentence. */
@NullMarked
package io.coxswain.plan.reason;

import org.jspecify.annotations.NullMarked;
