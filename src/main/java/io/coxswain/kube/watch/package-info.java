/** Lists and watches a collection. Start at {@link io.coxswain.kube.watch.Reflector}. */
@NullMarked
package io.coxswain.kube.watch;

import org.jspecify.annotations.NullMarked;
