/** Gives a local pod's volumes directories on this machine. */
@NullMarked
package io.coxswain.local.node.volume;

import org.jspecify.annotations.NullMarked;
