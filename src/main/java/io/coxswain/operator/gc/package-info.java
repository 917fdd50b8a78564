/** Deletes finished jobs when their TTL or a cap says so. */
@NullMarked
package io.coxswain.operator.gc;

import org.jspecify.annotations.NullMarked;
