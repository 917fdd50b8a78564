/**
 * Limits the operator to the selected namespaces, and takes back jobs that another operator has
 * served.
 */
@NullMarked
package io.coxswain.operator.scope;

import org.jspecify.annotations.NullMarked;
