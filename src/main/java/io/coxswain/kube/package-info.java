/**
 * Talks to the API server without blocking, and knows nothing of jobs. Its state belongs to one
 * event loop, so none of it is locked.
 */
@NullMarked
package io.coxswain.kube;

import org.jspecify.annotations.NullMarked;
