/** The public event bus: lifecycle events, and read-only requests about jobs. */
@NullMarked
package io.coxswain.bus;

import org.jspecify.annotations.NullMarked;
