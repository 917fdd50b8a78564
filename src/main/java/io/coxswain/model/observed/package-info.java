/** What the watches and other reads have shown of a job's pods, dependent resources and nodes. */
@NullMarked
package io.coxswain.model.observed;

import org.jspecify.annotations.NullMarked;
