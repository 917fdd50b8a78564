/** Deletes finished jobs when their TTL runs out or their namespace has too many. */
@NullMarked
package io.coxswain.operator.gc;

import org.jspecify.annotations.NullMarked;
