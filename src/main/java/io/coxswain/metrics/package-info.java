/** The Prometheus metrics. */
@NullMarked
package io.coxswain.metrics;

import org.jspecify.annotations.NullMarked;
