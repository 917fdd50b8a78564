/** A job as the HTTP API, the event bus and the command line show it, and queries over jobs. */
@NullMarked
package io.coxswain.view;

import org.jspecify.annotations.NullMarked;
