/** What a job is: its spec, its status and its children, as immutable values. */
@NullMarked
package io.coxswain.job;

import org.jspecify.annotations.NullMarked;
