/** The TCP bridge, through which programs outside the JVM use the event bus. */
@NullMarked
package io.coxswain.bus.bridge;

import org.jspecify.annotations.NullMarked;
