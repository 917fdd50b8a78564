/** Watches jobs for the history, and writes what it sees to the database in the background. */
@NullMarked
package io.coxswain.operator.history;

import org.jspecify.annotations.NullMarked;
