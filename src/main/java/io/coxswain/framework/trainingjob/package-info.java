/** Paddle's {@code TrainingJob}. */
@NullMarked
package io.coxswain.framework.trainingjob;

import org.jspecify.annotations.NullMarked;
