/** The history's parameters and JSON, as the HTTP API and the event bus share them. */
@NullMarked
package io.coxswain.view.history;

import org.jspecify.annotations.NullMarked;
