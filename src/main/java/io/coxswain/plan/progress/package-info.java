/** Which logs are read for a job's steps and signs of life, and what is stored of them. */
@NullMarked
package io.coxswain.plan.progress;

import org.jspecify.annotations.NullMarked;
