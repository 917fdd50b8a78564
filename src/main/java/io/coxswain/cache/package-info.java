/**
 * Holds the jobs, children and nodes that the watches have shown, and defines the events that
 * announce their changes. The operator's event loop owns all of it.
 */
@NullMarked
package io.coxswain.cache;

import org.jspecify.annotations.NullMarked;
