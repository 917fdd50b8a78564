/** Bounds the requests in flight, and shares them fairly. */
@NullMarked
package io.coxswain.kube.queue;

import org.jspecify.annotations.NullMarked;
