/**
 * A cluster on this machine: a real control plane, and a node that runs pods as processes.
 *
 * <p>The code here blocks and uses ordinary threads. Never call it from an event loop.
 */
@NullMarked
package io.coxswain.local;

import org.jspecify.annotations.NullMarked;
