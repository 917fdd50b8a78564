/** What the operator shows to people and to other services. Nothing here changes a job. */
@NullMarked
package io.coxswain.api;

import org.jspecify.annotations.NullMarked;
