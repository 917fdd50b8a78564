/** What runs inside a training pod: the wrapper that lets a gang restart in place. */
@NullMarked
package io.coxswain.agent;

import org.jspecify.annotations.NullMarked;
