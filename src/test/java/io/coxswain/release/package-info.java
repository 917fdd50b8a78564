/** Tests of what a release ships: the jar, the image, the chart and the install files. */
package io.coxswain.release;
