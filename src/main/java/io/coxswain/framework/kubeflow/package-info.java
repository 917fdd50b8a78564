/** The kinds of {@code kubeflow.org/v1}, one description each. */
@NullMarked
package io.coxswain.framework.kubeflow;

import org.jspecify.annotations.NullMarked;
