/**
 * Reads and validates a manifest of any kind into a job. Each kind is one {@link
 * io.coxswain.framework.Framework}, listed in {@link io.coxswain.framework.FrameworkRegistry}.
 */
@NullMarked
package io.coxswain.framework;

import org.jspecify.annotations.NullMarked;
