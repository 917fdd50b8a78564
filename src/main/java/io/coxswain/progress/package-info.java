/** Follows the steps of a training run in its log. */
@NullMarked
package io.coxswain.progress;

import org.jspecify.annotations.NullMarked;
