/** Describes Paddle's {@code TrainingJob}: its spec, its pods and its own status fields. */
@NullMarked
package io.coxswain.framework.trainingjob;

import org.jspecify.annotations.NullMarked;
