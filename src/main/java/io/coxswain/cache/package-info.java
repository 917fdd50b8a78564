/** The jobs, children and nodes that the watches have shown. The operator's event loop owns it. */
@NullMarked
package io.coxswain.cache;

import org.jspecify.annotations.NullMarked;
