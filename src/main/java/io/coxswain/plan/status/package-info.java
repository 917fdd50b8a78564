/** Works out the state, conditions, counts and events that users and other controllers see. */
@NullMarked
package io.coxswain.plan.status;

import org.jspecify.annotations.NullMarked;
