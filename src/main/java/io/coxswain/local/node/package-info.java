/** Does the work of the scheduler, the kubelet and the garbage collector for one machine. */
@NullMarked
package io.coxswain.local.node;

import org.jspecify.annotations.NullMarked;
