/**
 * Talks to the API server without blocking, and knows nothing about jobs. The state in these
 * packages belongs to one event loop, so it has no locks.
 */
@NullMarked
package io.coxswain.kube;

import org.jspecify.annotations.NullMarked;
