/** Stores what is kept after a pod or an attempt is gone. */
@NullMarked
package io.coxswain.history;

import org.jspecify.annotations.NullMarked;
