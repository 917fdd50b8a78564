/** Limits the requests in flight, and shares that limit fairly. */
@NullMarked
package io.coxswain.kube.queue;

import org.jspecify.annotations.NullMarked;
