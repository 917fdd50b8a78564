/**
 * Talking to the API server without blocking: requests, watches, the cache and the window of
 * writes. All state here belongs to the operator's one event loop, and none of it is locked.
 */
@NullMarked
package io.coxswain.kube;

import org.jspecify.annotations.NullMarked;
